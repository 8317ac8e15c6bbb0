// Draws with two Direct3D shaders on Vulkan 1.3. All that it knows of them comes from their Interfaces.
//
//     cc draw.c $(pkg-config --cflags --libs shaderlith vulkan) -o draw
//     ./draw VERTEX_SHADER PIXEL_SHADER out.ppm
//
// Each vertex input gets a triangle's corners, each constant buffer rows of TINT, and each 2D texture one grey texel.
// It leaves its Vulkan objects for the end of the process to free.

#include <shaderlith.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { SIZE = 64, STAGES = 2, SETS = 4, MOST = 64 };
static const VkFormat FORMAT = VK_FORMAT_R8G8B8A8_UNORM;
static const VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const float CORNERS[3][4] = {{0, 0.9f, 0, 1}, {0.9f, -0.9f, 0, 1}, {-0.9f, -0.9f, 0, 1}};
static const float TINT[4] = {1, 0.5f, 0.25f, 1};
static const VkClearColorValue GREY = {.float32 = {0.8f, 0.8f, 0.8f, 1}};

static VkPhysicalDevice adapter;
static VkDevice device;
static VkCommandBuffer commands;

static void require(bool holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "draw: %s\n", what);
    exit(1);
  }
}
#define VK(call) require((call) >= VK_SUCCESS, #call)

// ---- Shaderlith ----

static shaderlith_translation *translate(const char *path) {
  static char bytes[1 << 20];
  FILE *file = fopen(path, "rb");
  require(file, path);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  shaderlith_error *error = NULL;
  shaderlith_translator *translator = shaderlith_translator_new("{\"target\": \"vulkan1.3\"}", &error);
  shaderlith_translation *translation = translator ? shaderlith_translate(translator, bytes, size, &error) : NULL;
  require(translation, shaderlith_error_message(error));
  shaderlith_translator_free(translator);
  return translation;
}

// Enables the extensions that the Interfaces name. Of features, it enables all that the device has.
static void create_device(const shaderlith_interface *const *interfaces) {
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo about = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  static VkInstance instance;
  uint32_t adapters = 1;
  VK(vkCreateInstance(&about, NULL, &instance));
  VK(vkEnumeratePhysicalDevices(instance, &adapters, &adapter));
  require(adapters == 1, "there is no Vulkan device");

  VkPhysicalDeviceRobustness2FeaturesEXT robustness = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
  VkPhysicalDeviceVulkan13Features vulkan13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &vulkan13};
  const char *extensions[MOST];
  uint32_t count = 0;
  for (int stage = 0; stage < STAGES; stage++) {
    for (size_t i = 0; i < interfaces[stage]->feature_count && count < MOST; i++) {
      const char *name = interfaces[stage]->features[i];
      if (strncmp(name, "VK_", 3) == 0) extensions[count++] = name;
      if (strcmp(name, VK_EXT_ROBUSTNESS_2_EXTENSION_NAME) == 0) vulkan13.pNext = &robustness;
    }
  }
  vkGetPhysicalDeviceFeatures2(adapter, &features);

  VkDeviceQueueCreateInfo queue = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &features,
                             .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = count, .ppEnabledExtensionNames = extensions};
  VK(vkCreateDevice(adapter, &info, NULL, &device));
}

static VkDescriptorSetLayout create_set_layout(const shaderlith_interface *const *interfaces, uint32_t set) {
  VkDescriptorSetLayoutBinding entries[MOST];
  uint32_t count = 0;
  for (int stage = 0; stage < STAGES; stage++) {
    for (size_t i = 0; i < interfaces[stage]->binding_count; i++) {
      const shaderlith_binding *it = &interfaces[stage]->bindings[i];
      if (!it->used || it->set != set) continue;
      require(count < MOST && it->count == 1, "this example binds few resources, and no arrays");
      entries[count++] = (VkDescriptorSetLayoutBinding){it->binding, it->vk_descriptor_type, it->count,
                                                        interfaces[stage]->vk_stage, NULL};
    }
  }

  VkDescriptorSetLayoutCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = entries};
  VkDescriptorSetLayout layout;
  VK(vkCreateDescriptorSetLayout(device, &info, NULL, &layout));
  return layout;
}

static VkPipelineShaderStageCreateInfo create_stage(const shaderlith_translation *translation) {
  const shaderlith_interface *described = shaderlith_translation_interface(translation);
  size_t words;
  const uint32_t *spirv = shaderlith_translation_spirv(translation, &words);

  VkShaderModuleCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 4 * words, .pCode = spirv};
  VkPipelineShaderStageCreateInfo stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = described->vk_stage, .pName = described->entry_point};
  VK(vkCreateShaderModule(device, &info, NULL, &stage.module));
  return stage;
}

static uint32_t list_attributes(const shaderlith_interface *vertex, VkVertexInputAttributeDescription *attributes) {
  uint32_t count = 0;
  for (size_t i = 0; i < vertex->input_count && count < MOST; i++) {
    const shaderlith_varying *it = &vertex->inputs[i];
    if (it->location == SHADERLITH_NONE) continue;
    require(it->scalar == SHADERLITH_SCALAR_F32, "this example has only vertices of floats");
    attributes[count++] = (VkVertexInputAttributeDescription){it->location, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0};
  }
  return count;
}

static VkBuffer create_buffer(VkDeviceSize size, VkBufferUsageFlags usage, void **contents);
static VkImageView create_image(uint32_t size, VkImageUsageFlags usage, VkClearColorValue colour, VkImage *image);

static void bind(const shaderlith_binding *it, VkDescriptorSet set) {
  VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
  VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (it->kind == SHADERLITH_BINDING_KIND_UNIFORM_BUFFER &&
      it->source_register.register_class == SHADERLITH_REGISTER_CLASS_B) {
    void *rows;
    buffer.buffer = create_buffer(it->size, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, &rows);
    for (uint64_t at = 0; at + sizeof TINT <= it->size; at += sizeof TINT) memcpy((char *)rows + at, TINT, sizeof TINT);
  } else if (it->kind == SHADERLITH_BINDING_KIND_SAMPLED_IMAGE && it->dimension == SHADERLITH_DIMENSION_2D &&
             it->sample_type == SHADERLITH_SAMPLE_TYPE_FLOAT && !it->arrayed && !it->multisampled) {
    image.imageView = create_image(1, VK_IMAGE_USAGE_SAMPLED_BIT, GREY, &(VkImage){0});
  } else {
    require(it->kind == SHADERLITH_BINDING_KIND_SAMPLER, "this example has only constants, 2D textures and samplers");
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VK(vkCreateSampler(device, &info, NULL, &image.sampler));
  }

  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set,
                                .dstBinding = it->binding, .descriptorCount = 1,
                                .descriptorType = it->vk_descriptor_type, .pImageInfo = &image, .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

// ---- Plain Vulkan ----

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(adapter, &memory);
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) || (memory.memoryTypes[type].propertyFlags & flags) != flags) {
    require(++type < memory.memoryTypeCount, "no memory fits");
  }

  VkMemoryAllocateInfo info = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
  VkDeviceMemory allocated;
  VK(vkAllocateMemory(device, &info, NULL, &allocated));
  return allocated;
}

static VkBuffer create_buffer(VkDeviceSize size, VkBufferUsageFlags usage, void **contents) {
  VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
  VkBuffer buffer;
  VkMemoryRequirements needs;
  VK(vkCreateBuffer(device, &info, NULL, &buffer));
  vkGetBufferMemoryRequirements(device, buffer, &needs);

  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  VK(vkBindBufferMemory(device, buffer, memory, 0));
  VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, contents));
  return buffer;
}

// Makes all earlier writes visible to all later commands.
static void barrier(VkImage image, VkImageLayout from) {
  VkImageMemoryBarrier info = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                               .oldLayout = from, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                               .image = image, .subresourceRange = WHOLE};
  VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &info);
}

static VkImageView create_image(uint32_t size, VkImageUsageFlags usage, VkClearColorValue colour, VkImage *image) {
  VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                            .format = FORMAT, .extent = {size, size, 1}, .mipLevels = 1, .arrayLayers = 1,
                            .samples = 1, .usage = usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkMemoryRequirements needs;
  VK(vkCreateImage(device, &info, NULL, image));
  vkGetImageMemoryRequirements(device, *image, &needs);
  VK(vkBindImageMemory(device, *image, allocate(needs, 0), 0));

  barrier(*image, VK_IMAGE_LAYOUT_UNDEFINED);
  vkCmdClearColorImage(commands, *image, VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &WHOLE);
  barrier(*image, VK_IMAGE_LAYOUT_GENERAL);

  VkImageViewCreateInfo about = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = *image,
                                 .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT, .subresourceRange = WHOLE};
  VkImageView view;
  VK(vkCreateImageView(device, &about, NULL, &view));
  return view;
}

static void begin_commands(void) {
  VkCommandPoolCreateInfo about = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VK(vkCreateCommandPool(device, &about, NULL, &info.commandPool));
  VK(vkAllocateCommandBuffers(device, &info, &commands));
  VK(vkBeginCommandBuffer(commands, &begin));
}

static VkPipelineLayout bind_resources(const shaderlith_interface *const *interfaces) {
  VkDescriptorSetLayout layouts[SETS];
  for (uint32_t set = 0; set < SETS; set++) layouts[set] = create_set_layout(interfaces, set);

  VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SETS * MOST},
                                  {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, SETS * MOST},
                                  {VK_DESCRIPTOR_TYPE_SAMPLER, SETS * MOST}};
  VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = SETS,
                                     .poolSizeCount = 3, .pPoolSizes = sizes};
  VkDescriptorSetAllocateInfo wanted = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = SETS, .pSetLayouts = layouts};
  VkDescriptorSet sets[SETS];
  VK(vkCreateDescriptorPool(device, &pool, NULL, &wanted.descriptorPool));
  VK(vkAllocateDescriptorSets(device, &wanted, sets));

  for (int stage = 0; stage < STAGES; stage++) {
    for (size_t i = 0; i < interfaces[stage]->binding_count; i++) {
      const shaderlith_binding *it = &interfaces[stage]->bindings[i];
      require(it->set < SETS, "this example has four sets");
      if (it->used) bind(it, sets[it->set]);
    }
  }

  VkPipelineLayoutCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = SETS, .pSetLayouts = layouts};
  VkPipelineLayout layout;
  VK(vkCreatePipelineLayout(device, &info, NULL, &layout));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, SETS, sets, 0, NULL);
  return layout;
}

static void bind_pipeline(shaderlith_translation *const *translations, VkPipelineLayout layout) {
  VkPipelineShaderStageCreateInfo stages[STAGES] = {create_stage(translations[0]), create_stage(translations[1])};
  VkVertexInputAttributeDescription attributes[MOST];
  VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof CORNERS[0]},
      .vertexAttributeDescriptionCount = list_attributes(shaderlith_translation_interface(translations[0]), attributes),
      .pVertexAttributeDescriptions = attributes};
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};

  // In Direct3D's clip space y points up, so the viewport has a negative height.
  VkPipelineViewportStateCreateInfo viewport = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1, .pViewports = &(VkViewport){0, SIZE, SIZE, -SIZE, 0, 1},
      .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {SIZE, SIZE}}};
  VkPipelineRasterizationStateCreateInfo rasterization = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .cullMode = VK_CULL_MODE_BACK_BIT, .frontFace = VK_FRONT_FACE_CLOCKWISE, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1};
  VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
  VkPipelineRenderingCreateInfo targets = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1, .pColorAttachmentFormats = &FORMAT};

  VkGraphicsPipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &targets, .layout = layout,
      .stageCount = STAGES, .pStages = stages, .pVertexInputState = &input, .pInputAssemblyState = &assembly,
      .pViewportState = &viewport, .pRasterizationState = &rasterization, .pMultisampleState = &samples,
      .pColorBlendState = &blend};
  VkPipeline pipeline;
  VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

// Gives the target's RGBA bytes.
static const unsigned char *draw(void) {
  void *contents;
  VkBuffer vertices = create_buffer(sizeof CORNERS, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, &contents);
  memcpy(contents, CORNERS, sizeof CORNERS);
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});

  VkImage target;
  VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                      .imageView = create_image(SIZE, usage, (VkClearColorValue){{0}}, &target),
                                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {SIZE, SIZE},
                          .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &colour};
  vkCmdBeginRendering(commands, &pass);
  vkCmdDraw(commands, 3, 1, 0, 0);
  vkCmdEndRendering(commands);

  VkBuffer readback = create_buffer(4 * SIZE * SIZE, VK_BUFFER_USAGE_TRANSFER_DST_BIT, &contents);
  VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIZE, SIZE, 1}};
  VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  barrier(target, VK_IMAGE_LAYOUT_GENERAL);
  vkCmdCopyImageToBuffer(commands, target, VK_IMAGE_LAYOUT_GENERAL, readback, 1, &all);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
  VK(vkEndCommandBuffer(commands));

  VkQueue queue;
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  vkGetDeviceQueue(device, 0, 0, &queue);
  VK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  VK(vkQueueWaitIdle(queue));
  return contents;
}

int main(int count, char **arguments) {
  require(count == 4, "usage: draw VERTEX_SHADER PIXEL_SHADER OUT.ppm");
  shaderlith_translation *translations[STAGES] = {translate(arguments[1]), translate(arguments[2])};
  const shaderlith_interface *interfaces[STAGES] = {shaderlith_translation_interface(translations[0]),
                                                    shaderlith_translation_interface(translations[1])};

  create_device(interfaces);
  begin_commands();
  bind_pipeline(translations, bind_resources(interfaces));
  const unsigned char *pixels = draw();
  for (int stage = 0; stage < STAGES; stage++) shaderlith_translation_free(translations[stage]);

  FILE *file = fopen(arguments[3], "wb");
  require(file, arguments[3]);
  fprintf(file, "P6 %d %d 255\n", SIZE, SIZE);
  for (int pixel = 0; pixel < SIZE * SIZE; pixel++) fwrite(pixels + 4 * pixel, 1, 3, file);
  require(fclose(file) == 0, arguments[3]);
  return 0;
}
