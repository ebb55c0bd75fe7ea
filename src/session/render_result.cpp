#include "session/render_result.h"

#include "session/film/metadata.h"

namespace raykiln {

FilmSettings film_of(const RenderResult& result) {
  FilmSettings film = read_film_settings(result.metadata, "the image");
  film.backdrop = result.backdrop;
  return film;
}

}  // namespace raykiln
