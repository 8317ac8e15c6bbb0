/** The ways in which a file reaches the page. */

import { byId, element } from "./dom.js";
import { SAMPLES, type Sample } from "./samples.js";
import { Workbench } from "./workbench.js";

const workbench = new Workbench();
const samples = byId<HTMLSelectElement>("samples");
const picker = byId<HTMLInputElement>("file");

function open(file: File | undefined): void {
  if (!file) return;
  samples.value = "";
  void workbench.openFile(file.name, file);
}

async function openSample(sample: Sample | undefined): Promise<void> {
  if (!sample) return;
  byId("source").ariaBusy = "true";
  const response = await fetch(sample.url);
  await workbench.openFile(sample.name, await response.blob(), sample.constants);
}

samples.append(...SAMPLES.map(({ name, label }) => element("option", { value: name }, label)));
samples.onchange = () => openSample(SAMPLES.find((sample) => sample.name === samples.value));

byId("open").onclick = () => picker.click();
picker.onchange = () => {
  open(picker.files?.[0]);
  // Otherwise choosing the same file again, after it has changed on the disk, would do nothing.
  picker.value = "";
};

document.ondragover = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  open(event.dataTransfer.files[0]);
};

// Text that is pasted into a field or into the listing is an edit. Anywhere else it is a file.
document.onpaste = ({ target, clipboardData }) => {
  const text = clipboardData?.getData("text/plain");
  const isEdit = target instanceof Element && target.closest("input, .code");
  open(clipboardData?.files[0] ?? (text && !isEdit ? new File([text], "pasted") : undefined));
};

void openSample(SAMPLES[0]);
