#include "app/command_line.h"

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/option_values.h"
#include "document/names.h"
#include "io/image_writer.h"
#include "scene/kernel_settings.h"

namespace raykiln {
namespace {

constexpr int longest_side = 32768;

double parse_seconds(const std::string& option, const std::string& text) {
  return parse_positive(option, text, "a number of seconds");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "raykiln " RAYKILN_VERSION);
    app_.require_subcommand(1);
    // Otherwise a path that begins with a slash would be an option there.
    app_.allow_windows_style_options(false);
    app_.footer(
        "SCENE is a scene file (.toml), model files, or a kernel (.cl, .cu). With no command, raykiln opens "
        "the\n"
        "viewer. `raykiln COMMAND --help` lists a command's options.");

    CLI::App& view = add_command(Command::view, "view", "Open a scene in the viewer");
    add_scene_options(view);
    add_device_options(view);
    add_option(
        view, "--quit-after", "SECONDS", "Close by itself after this time",
        [this](const std::string& text) { options_.quit_after = parse_seconds("--quit-after", text); });

    CLI::App& render = add_command(Command::render, "render", "Render to a file, with no window");
    add_output_options(render);
    add_scene_options(render);
    add_device_options(render);
    add_image_options(render);
    add_job_options(render);
    add_sequence_options(render);

    CLI::App& merge = add_command(Command::merge, "merge", "Join the parts of one render");
    merge.add_option("PART", inputs_, "The EXR files of `render --part I/N`")->type_name("FILE");
    add_output_options(merge);
    merge.add_flag("--partial", options_.allow_partial, "Accept missing and incomplete parts");
    add_option(merge, "--device", "DEVICE", "Where the built-in denoiser runs",
               [this](const std::string& text) { options_.session.device = text; });
    add_process_options(merge);

    CLI::App& compare =
        add_command(Command::compare, "compare", "Measure a picture's error against a reference");
    compare.add_option("PICTURE", inputs_, "The picture, and then the reference")->type_name("FILE");
    add_option(compare, "-o,--output", "FILE", "A picture of the difference",
               [this](const std::string& text) {
                 if (!is_writable_image(text))
                   throw UsageError("-o {}: the name must end in .png, .jpg, .exr, .hdr or .ppm", text);
                 options_.render.outputs.emplace_back(text);
               });
    add_process_options(compare);

    CLI::App& info =
        add_command(Command::info, "info", "Show a scene's counts, bounds, cameras and materials");
    add_scene_options(info);
    CLI::App& devices =
        add_command(Command::devices, "devices", "List the devices, and why a back end is missing");
    for (CLI::App* command : {&compare, &info, &devices})
      command->add_flag("--json", options_.json, "Print JSON");
  }

  std::optional<Options> parse(Words words) {
    supply_command(words);
    std::reverse(words.begin(), words.end());
    try {
      app_.parse(words);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      throw UsageError("{}", error.what());
    }
    take_inputs(*app_.get_subcommands()[0]);
    const bool writes = options_.command == Command::render || options_.command == Command::merge;
    if (writes && options_.render.outputs.empty())
      throw UsageError("{} needs a file to write, as in -o picture.png",
                       app_.get_subcommands()[0]->get_name());
    options_.overrides.insert(options_.overrides.end(), sets_.begin(), sets_.end());
    if (wants_denoising_ && !options_.render.denoiser) options_.render.denoiser = DenoiserChoice::best;
    reconcile_render_options(options_);
    return options_;
  }

 private:
  CLI::App& add_command(Command command, const std::string& name, const std::string& help) {
    command_names_.push_back(name);
    return *app_.add_subcommand(name, help)->allow_extras()->callback([this, command] {
      options_.command = command;
    });
  }

  /// `take` is called for each use of the option, so a later value replaces or joins an earlier one.
  static void add_option(CLI::App& command, const std::string& names, const std::string& value_name,
                         const std::string& help, const std::function<void(const std::string&)>& take) {
    const auto take_each = [take](const CLI::results_t& values) {
      for (const std::string& value : values) take(value);
      return true;
    };
    command.add_option(names, take_each, help)->type_name(value_name)->take_all();
  }

  void add_key_option(CLI::App& command, const std::string& name, const std::string& value_name,
                      const std::string& key, const std::string& help) {
    add_option(command, name, value_name, help, [this, name, key](const std::string& value) {
      const bool is_own_kernel = key == "kernel.name" && Path(value).has_extension();
      options_.overrides.push_back({is_own_kernel ? "kernel.file" : key, value, name + " " + value});
    });
  }

  void add_scene_options(CLI::App& command) {
    command.add_option("SCENE", inputs_, "A scene file, models, a kernel or an environment map")
        ->type_name("FILE");
    add_key_option(command, "--size", "WxH", "render.size", "The picture's size");
    add_key_option(command, "--spp", "N", "render.spp", "Samples for each pixel");
    add_key_option(command, "--bounces", "N", "render.bounces", "The most bounces of a path");
    add_key_option(command, "--seed", "N", "render.seed", "Another seed gives other noise");
    add_key_option(command, "--env", "FILE", "environment.map", "An environment map");
    add_key_option(command, "--camera", "NAME|INDEX", "camera.name", "A model's camera, or a saved view");
    add_key_option(command, "--kernel", "NAME|FILE", "kernel.name",
                   "path, whitted, ao, normals, heat, or a .cl or .cu file");
    add_option(command, "--set", "KEY=VALUE", "Any key of the scene file, as in camera.fov=30",
               [this](const std::string& text) { sets_.push_back(parse_override(text)); });
    command.add_flag("--trust", options_.trusts,
                     "Let the scene run its kernel and shaders on a CPU, and read files anywhere");
    add_process_options(command);
  }

  void add_process_options(CLI::App& command) {
    add_option(
        command, "--threads", "N", "Use at most this many CPU threads",
        [this](const std::string& text) { options_.session.threads = parse_count("--threads", text, 4096); });
    command.add_flag("-q,--quiet", options_.quiet, "Print no progress or warnings");
  }

  void add_device_options(CLI::App& command) {
    add_option(command, "--device", "DEVICE", "auto, cuda[:N], opencl[:N], cpu, all, or a list with commas",
               [this](const std::string& text) { options_.session.device = text; });
    command.add_flag_callback(
        "--check",
        [this] {
          options_.overrides.push_back({"kernel.check", "true", "--check"});
        },
        "Find a kernel's writes outside its buffers, and show its NaNs");
    add_option(command, "--stats", "FILE", "Write counts and timings as JSON",
               [this](const std::string& text) { options_.stats = text; });
  }

  void add_output_options(CLI::App& command) {
    add_option(
        command, "-o,--output", "FILE",
        ".png, .jpg, .exr, .hdr, .ppm, or a video: .mp4, .webm, .gif; may be repeated",
        [this](const std::string& text) {
          if (!is_writable_image(text) && !is_video_file(text))
            throw UsageError(
                "-o {}: the name must end in .png, .jpg, .exr, .hdr or .ppm, or in .mp4, .webm or .gif",
                text);
          options_.render.outputs.emplace_back(text);
        });
    command.add_flag("--denoise", wants_denoising_, "Denoise the picture");
    add_option(command, "--denoiser", "NAME", "Denoise with this one: auto, oidn or builtin",
               [this](const std::string& text) { options_.render.denoiser = parse_denoiser(text); });
  }

  void add_image_options(CLI::App& command) {
    add_option(command, "--aov", "LIST", fmt::format("EXR layers: {}", fmt::join(aov_names, ", ")),
               [this](const std::string& text) { options_.render.aovs.merge(parse_aovs(text)); });
    add_option(command, "--noise", "LEVEL", "Stop each pixel at this relative error, such as 0.02",
               [this](const std::string& text) {
                 options_.render.noise = parse_positive("--noise", text, "a level");
               });
    add_option(
        command, "--time", "SECONDS", "Stop after rendering for this long",
        [this](const std::string& text) { options_.render.time_limit = parse_seconds("--time", text); });
    add_option(command, "--region", "X,Y,W,H", "Render only this part, counted from the top left",
               [this](const std::string& text) { options_.render.region = parse_region(text); });
  }

  void add_job_options(CLI::App& command) {
    add_option(command, "--checkpoint", "FILE", "Save progress there, and go on from it if it exists",
               [this](const std::string& text) { options_.render.checkpoint = text; });
    add_option(command, "--checkpoint-interval", "SECONDS", "The time between checkpoints",
               [this](const std::string& text) {
                 options_.render.checkpoint_interval = parse_seconds("--checkpoint-interval", text);
               });
    add_option(command, "--part", "I/N", "Render share I of N of the samples, or of the frames",
               [this](const std::string& text) { options_.render.part = parse_part(text); });
    add_option(command, "--tile", "ROWS", "Keep only this many rows on a device at once",
               [this](const std::string& text) {
                 options_.session.tile_rows = parse_count("--tile", text, longest_side);
               });
    add_option(command, "--max-texture-size", "N", "Halve textures until no side is longer",
               [this](const std::string& text) {
                 options_.render.max_texture_size = parse_count("--max-texture-size", text, longest_side);
               });
  }

  void add_sequence_options(CLI::App& command) {
    SequenceSettings& sequence = options_.render.sequence;
    add_option(command, "--frames", "A-B", "Render these frames; #### in a name is the number",
               [&sequence](const std::string& text) { sequence.frames = parse_frames(text); });
    add_option(command, "--fps", "N", "Frames a second; 24 by default", [&sequence](const std::string& text) {
      sequence.fps = parse_positive("--fps", text, "a number");
    });
    CLI::Option* turntable = command.add_flag_callback(
        "--turntable", [&sequence] { sequence.turn = Turn::camera; },
        "Circle the camera's target once over the frames");
    command
        .add_flag_callback(
            "--spin", [&sequence] { sequence.turn = Turn::models; },
            "Turn the models once over the frames, under a fixed camera and light")
        ->excludes(turntable);
    add_option(command, "--cameras", "LIST|all", "Render from each; {camera} in a name is the camera's",
               [&sequence](const std::string& text) { sequence.cameras = parse_list("--cameras", text); });
    add_option(command, "--views", "sphere:N|FILE",
               "Render N views around the scene, or those of a NeRF file",
               [&sequence](const std::string& text) {
                 if (text.empty()) throw UsageError("--views: expected sphere:N, or a NeRF file");
                 sequence.views = text;
               });
    add_option(command, "--poses", "FILE", "Write the cameras as a NeRF file, such as transforms.json",
               [this](const std::string& text) { options_.render.poses = text; });
    command.add_flag("--skip-existing", options_.render.skips_existing, "Leave complete pictures alone");
  }

  /// `view` is understood where no command is given.
  void supply_command(Words& words) const {
    const std::string first = words.empty() ? "" : words[0];
    if (first == "-h" || first == "--help" || first == "--version") return;
    if (std::count(command_names_.begin(), command_names_.end(), first) > 0) return;
    std::error_code ignored;
    if (!first.empty() && first.find_first_of("-./") == std::string::npos && !exists(Path(first), ignored))
      throw UsageError("{}: {}", first, no_such("command", first, command_names_));
    words.insert(words.begin(), "view");
  }

  void take_inputs(const CLI::App& command) {
    for (const std::string& word : command.remaining())
      if (word != "--")
        throw UsageError("{}: {}", word, complaint_about(word.substr(0, word.find('=')), command));
    const bool needs_inputs = options_.command == Command::render || options_.command == Command::info;
    if (needs_inputs && inputs_.empty() && options_.overrides.empty() && sets_.empty())
      throw UsageError("{} needs a scene file, a model or a kernel", command.get_name());
    if (options_.command == Command::merge && inputs_.empty())
      throw UsageError("merge needs the parts' EXR files");
    if (options_.command == Command::compare && inputs_.size() != 2)
      throw UsageError("compare needs two pictures: yours, and then the reference");
    options_.inputs.assign(inputs_.begin(), inputs_.end());
  }

  std::string complaint_about(const std::string& word, const CLI::App& command) const {
    if (!word.starts_with('-')) return fmt::format("`raykiln {}` takes no files", command.get_name());
    Words owners;
    for (const CLI::App* other : app_.get_subcommands({}))
      if (other != &command && other->get_option_no_throw(word)) owners.push_back(other->get_name());
    if (!owners.empty())
      return fmt::format("this is an option of `raykiln {}`, and not of `raykiln {}`",
                         fmt::join(owners, "` and `raykiln "), command.get_name());
    Words names;
    for (const CLI::Option* option : command.get_options())
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    return fmt::format("there is no such option; did you mean {}?", nearest_name(word, names));
  }

  CLI::App app_{"An interactive OpenCL and CUDA ray tracer.", "raykiln"};
  Words command_names_, inputs_;
  std::vector<Override> sets_;
  bool wants_denoising_ = false;
  Options options_;
};

}  // namespace

std::optional<Options> parse_command_line(Words words) { return CommandLine().parse(std::move(words)); }

}  // namespace raykiln
