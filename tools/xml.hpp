// Users' text in an XML or SVG file.
#pragma once

#include <string>
#include <string_view>

namespace jitcode {

// Fit for an element or a quoted attribute. Line ends are kept.
std::string as_xml_text(std::string_view text);

}  // namespace jitcode
