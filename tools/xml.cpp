#include <jitcode/tools/xml.hpp>

#include <vector>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <jitcode/ir/diagnostic.hpp>

namespace jitcode {

std::string as_xml_text(std::string_view text) {
  std::vector<std::string> lines = absl::StrSplit(std::string(text), '\n');
  for (std::string& line : lines) {
    // The last two are valid UTF-8, but no characters of XML.
    line = absl::StrReplaceAll(printable(line), {{"&", "&amp;"},
                                                 {"<", "&lt;"},
                                                 {">", "&gt;"},
                                                 {"\"", "&quot;"},
                                                 {"\uFFFE", "\\ufffe"},
                                                 {"\uFFFF", "\\uffff"}});
  }
  return absl::StrJoin(lines, "\n");
}

}  // namespace jitcode
