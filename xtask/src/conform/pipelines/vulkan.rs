//! Lavapipe under the validation layer, with one device for each set of features.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    ffi::{CStr, CString, c_void},
    fmt,
    sync::mpsc::{Receiver, Sender, channel},
};

use anyhow::{Context, Result, bail};
use ash::{
    ext::{debug_utils, pipeline_creation_cache_control},
    vk,
};
use shader_common::Feature;
use vsir::Target;

use super::features::Structures;
use crate::conform::lavapipe;

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub(super) type Features = BTreeSet<Feature>;

/// The layer's error messages.
#[derive(Debug)]
pub(super) struct Refusal(pub Vec<String>);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n    "))
    }
}

impl std::error::Error for Refusal {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Drawing,
    /// Devices can also be told not to compile a pipeline, which no shader can notice.
    Validating,
}

pub(super) struct Vulkan {
    purpose: Purpose,
    pub instance: ash::Instance,
    lavapipe: vk::PhysicalDevice,
    offered: Features,
    devices: BTreeMap<Features, ash::Device>,
    messenger: (debug_utils::Instance, vk::DebugUtilsMessengerEXT),
    errors: Receiver<String>,
    /// The messenger points at it.
    _sender: Box<Sender<String>>,
    /// It keeps the loader in memory.
    _entry: ash::Entry,
}

unsafe extern "system" fn on_error(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    sender: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the sender outlives the messenger.
    let (text, sender) = unsafe { ((*data).message_as_c_str(), &*sender.cast::<Sender<String>>()) };
    sender
        .send(text.unwrap_or_default().to_string_lossy().into_owned())
        .ok();
    // Keeps the faulty call from the driver, which might crash on it.
    vk::TRUE
}

/// Points the loader at the recent lavapipe and its layer.
fn select_driver() -> Result<()> {
    let prefix = lavapipe::recent_prefix()?;
    let layer = prefix.join("lib/libVkLayer_khronos_validation.so").canonicalize();
    let layer = layer.context("the validation layer is missing (conda-forge's vulkan-validation-layers)")?;

    // SAFETY: suites run one at a time, and no other thread is at work between them.
    unsafe {
        // The layer's manifest names it without a folder, so it is found only if it is loaded already.
        std::mem::forget(libloading::Library::new(layer)?);
        std::env::set_var("VK_LAYER_PATH", prefix.join("share/vulkan/explicit_layer.d"));
        std::env::set_var("VK_DRIVER_FILES", lavapipe::recent_icd()?);
    }
    Ok(())
}

impl Vulkan {
    /// The instance has the target's version of Vulkan, so that the layer allows nothing newer.
    pub(super) fn new(target: Target, purpose: Purpose) -> Result<Self> {
        select_driver()?;

        let version = if target == Target::Vulkan13 {
            vk::API_VERSION_1_3
        } else {
            vk::API_VERSION_1_1
        };
        let application = vk::ApplicationInfo::default().api_version(version);
        let (layers, extensions) = ([LAYER.as_ptr()], [debug_utils::NAME.as_ptr()]);
        // The layer would otherwise take a module's validity from an earlier run, on another device.
        let disabled = [vk::ValidationFeatureDisableEXT::SHADER_VALIDATION_CACHE];
        let mut validation = vk::ValidationFeaturesEXT::default().disabled_validation_features(&disabled);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions)
            .push_next(&mut validation);
        let (sender, errors) = channel();
        let mut sender = Box::new(sender);
        let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(on_error))
            .user_data((&raw mut *sender).cast());
        // SAFETY: each structure outlives the call that reads it.
        unsafe {
            let entry = ash::Entry::load().context("cannot load Vulkan (Debian's libvulkan1)")?;
            let instance = entry
                .create_instance(&info, None)
                .context("cannot start Vulkan with validation")?;
            let debug = debug_utils::Instance::new(&entry, &instance);
            let messenger = debug.create_debug_utils_messenger(&listener, None)?;
            let is_lavapipe = |&device: &_| {
                let properties = instance.get_physical_device_properties(device);
                properties
                    .device_name_as_c_str()
                    .is_ok_and(|name| name.to_bytes().starts_with(b"llvmpipe"))
            };
            let lavapipe = instance
                .enumerate_physical_devices()?
                .into_iter()
                .find(is_lavapipe);
            let lavapipe = lavapipe.context("lavapipe is missing")?;
            Ok(Self {
                purpose,
                offered: Structures::offered(&instance, lavapipe)?,
                instance,
                lavapipe,
                devices: BTreeMap::new(),
                messenger: (debug, messenger),
                errors,
                _sender: sender,
                _entry: entry,
            })
        }
    }

    /// The first of these features that lavapipe does not have.
    pub(super) fn lacks(&self, features: &Features) -> Option<Feature> {
        features.difference(&self.offered).next().copied()
    }

    /// Does some work on a device that has exactly these features. Any error from the layer fails it.
    pub(super) fn validated<T>(
        &mut self,
        features: &Features,
        work: impl FnOnce(&ash::Device) -> Result<T>,
    ) -> Result<T> {
        let result = self.device(features).and_then(work);
        let errors: Vec<_> = self.errors.try_iter().collect();
        if errors.is_empty() {
            result
        } else {
            Err(Refusal(errors).into())
        }
    }

    fn device(&mut self, features: &Features) -> Result<&ash::Device> {
        if let Some(feature) = self.lacks(features) {
            bail!("lavapipe lacks {feature}");
        }
        let vacant = match self.devices.entry(features.clone()) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let extensions = features.iter().filter(|feature| feature.is_extension());
        let names = extensions
            .map(|extension| CString::new(extension.name()))
            .collect::<Result<Vec<_>, _>>()?;
        let mut names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let mut structures = Structures::default();
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        let mut info = structures.enable(features, info);
        let mut control = vk::PhysicalDevicePipelineCreationCacheControlFeatures::default()
            .pipeline_creation_cache_control(true);
        if self.purpose == Purpose::Validating {
            names.push(pipeline_creation_cache_control::NAME.as_ptr());
            info = info.push_next(&mut control);
        }
        let info = info.enabled_extension_names(&names);
        // SAFETY: each structure outlives the call.
        Ok(vacant.insert(unsafe { self.instance.create_device(self.lavapipe, &info, None)? }))
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: what was made on a device borrowed it, and is gone.
        unsafe {
            self.devices
                .values()
                .for_each(|device| device.destroy_device(None));
            self.messenger
                .0
                .destroy_debug_utils_messenger(self.messenger.1, None);
            self.instance.destroy_instance(None);
        }
    }
}
