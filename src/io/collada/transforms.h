#pragma once

#include "io/collada/document.h"

namespace raykiln::collada {

/// Whether it is one of the elements that transform a <node>.
bool is_transform(Element element);

/// Throws if it has too few.
std::vector<double> transform_numbers(Element element, const Document& document);
/// `kind` is the element's name. A matrix is kept whole unless it `moves`.
NodeState transform_state(std::string_view kind, std::span<const double> numbers, bool moves);

/// From the file's axes and unit to Y up and metres.
dmat4 root_transform(const Document& document);

}  // namespace raykiln::collada
