//! Vertices and pixels.

use spirv_run::{Job, Outcome};

use crate::{run, shader};

fn colours(outcome: &Outcome) -> Vec<Option<Vec<f32>>> {
    let output = outcome.output("colour").unwrap();
    (0..output.invocations()).map(|pixel| output.get(pixel)).collect()
}

#[test]
fn a_demoted_pixel_helps_its_neighbours_and_writes_nothing() {
    let outcome = run(&shader("shade.spv"), &Job::new());
    let [left, right] = [0.25, 0.75].map(|u| Some(vec![u, 0.5, u + 0.125, 0.5]));
    assert_eq!(colours(&outcome), [None, right.clone(), left, right]);
    assert_eq!(outcome.resources[0].to_vec::<u32>(), [3]);
}

#[test]
fn triangles_that_share_an_edge_cover_each_pixel_once() {
    // The diagonal goes through pixels' centres, and the second triangle goes round the other way.
    let corners =
        [[0, 0], [20, 0], [0, 20], [20, 0], [0, 20], [20, 20]].map(|[x, y]| [x as f32, y as f32, 0.0, 1.0]);
    let job = Job::new()
        .target([20, 20])
        .triangles(&corners)
        .input("id", [1u32, 2, 3, 4, 5, 6]);
    let outcome = run(&shader("shade.spv"), &job);
    assert_eq!(outcome.resources[0].to_vec::<u32>(), [399]);
    for (pixel, colour) in colours(&outcome).into_iter().enumerate().skip(1) {
        let is_in_first = pixel % 20 + pixel / 20 < 19;
        assert_eq!(
            colour.unwrap()[3],
            if is_in_first { 1.5 } else { 4.0 },
            "pixel {pixel}"
        );
    }
}

#[test]
fn inputs_are_interpolated_with_perspective() {
    let corners = [[0.0, 0.0, 0.0, 1.0], [3.0, 0.0, 0.0, 3.0], [0.0, 64.0, 0.0, 1.0]];
    let job = Job::new()
        .target([4, 1])
        .triangles(&corners)
        .input("uv", [[0f32, 0.0], [1.0, 0.0], [0.0, 0.0]]);
    let colours = colours(&run(&shader("shade.spv"), &job));
    // Halfway on the screen is a quarter of the way, towards a vertex that is three times as far.
    let at = |share: f32| share / 3.0 / (share / 3.0 + 1.0 - share);
    let pixel = colours[1].as_ref().unwrap();
    assert_eq!(pixel[0], 0.25);
    assert!((pixel[2] - at(1.75 / 3.0)).abs() < 1e-6, "{pixel:?}");
    assert_eq!(colours[3], None);
}

#[test]
fn vertices_come_instance_by_instance() {
    let job = Job::new()
        .instances(2)
        .input("corner", [[1f32, 2.0], [3.0, 4.0]])
        .resource("push", [10f32, 20.0]);
    let outcome = run(&shader("place.spv"), &job);
    assert_eq!(
        outcome.outputs.len(),
        1,
        "the built-ins that are never written are left out"
    );
    let positions: Vec<Vec<f32>> = (0..4)
        .filter_map(|vertex| outcome.output("Position")?.get(vertex))
        .collect();
    assert_eq!(
        positions,
        [
            [1.0, 2.0, 0.0, 1.0],
            [3.0, 4.0, 1.0, 1.0],
            [11.0, 22.0, 0.0, 1.0],
            [13.0, 24.0, 1.0, 1.0]
        ]
    );

    let too_few = shader("place.spv").run(&job.vertices(3)).unwrap_err();
    assert_eq!(
        too_few.to_string(),
        "`inputs.corner`: it has 2 vertices, but there are 3"
    );
}
