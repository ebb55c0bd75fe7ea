#include <algorithm>

#include "app/commands.h"
#include "app/reports.h"
#include "core/log.h"
#include "io/image_writer.h"

namespace raykiln {

int compare_command(const Options& options) {
  const auto name = [&](int index) { return options.inputs[index].string(); };
  const std::array images{read_compared_image(name(0)), read_compared_image(name(1))};
  const FloatImage &image = images[0].colors, &reference = images[1].colors;
  if (image.size != reference.size)
    throw Error("{} is {}x{}, and {} is {}x{}", name(0), image.size.x, image.size.y, name(1),
                reference.size.x, reference.size.y);
  if (images[0].is_tone_mapped != images[1].is_tone_mapped)
    log::warning("{} is linear, and the other may be tone-mapped; compare two EXR files",
                 name(images[0].is_tone_mapped));

  FileSet inputs;
  inputs.add(options.inputs);
  FloatImage difference = image;
  for (size_t i = 0; i < image.pixels.size(); ++i)
    difference.pixels[i] = vec4(abs(vec3(image.pixels[i] - reference.pixels[i])), 1);
  for (const Path& output : options.render.outputs) {
    check_is_no_input(output, inputs);
    write_image(output, difference, {.tonemap = ToneMap::none});
  }

  const auto is_not_finite = [](vec3 color) { return any(isnan(color)) || any(isinf(color)); };
  for (const int index : {0, 1})
    if (const auto count = std::ranges::count_if(images[index].colors.pixels, is_not_finite))
      throw Error("{} has {} pixels that are NaN or infinite, so there is no error to give", name(index),
                  count);
  const ImageErrors errors = compare_images(image, reference);
  if (options.json)
    fmt::print("{}", errors_json(errors));
  else
    fmt::print("relative_mse  {:.6g}\nrmse          {:.6g}\npsnr          {:.2f} dB\n", errors.relative_mse,
               errors.rmse, errors.psnr);
  return 0;
}

}  // namespace raykiln
