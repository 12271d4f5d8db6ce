#include <jitcode/ir/reader.hpp>

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <jitcode/ir/limits.hpp>
#include <jitcode/ir/listing_reader.hpp>
#include <jitcode/ir/log.hpp>

namespace jitcode {
namespace {

namespace fs = std::filesystem;

std::string read_jitcode_name(Cursor& cursor) {
  cursor.skip_blanks();
  if (cursor.peek() == '\'' || cursor.peek() == '"') return cursor.quoted_bytes();
  return cursor.name("the jitcode's name");
}

Arity read_parameters(Cursor& cursor) {
  Arity parameters;
  read_sequence(cursor, ')', [&] {
    const Location location = cursor.location();
    const Register reg = read_register(cursor);
    if (reg.index != parameters[reg.kind]) {
      throw SyntaxError{location, "parameters fill the registers of their kind in order",
                        fmt::format("write %{}{}", letter_of(reg.kind), parameters[reg.kind])};
    }
    ++parameters[reg.kind];
  });
  return parameters;
}

// `.stub NAME:` and `.stub NAME(%i0):` open a body; other stubs are declarations.
bool opens_stub_body(Cursor cursor) {
  if (!cursor.accept_word(".stub")) return false;
  cursor.name("a function's name");
  if (cursor.accept('(') && !cursor.accept(')')) return cursor.accept('%');
  return cursor.accept(':');
}

bool starts_with_offset(Cursor line) {
  const std::size_t gap = line.rest().find_first_not_of("0123456789");
  return gap > 0 && gap != std::string_view::npos && line.rest()[gap] == ' ';
}

std::ptrdiff_t open_brackets(std::string_view text) {
  const auto count = [&](std::string_view brackets) {
    return std::ranges::count_if(
        text, [&](char character) { return brackets.find(character) != std::string_view::npos; });
  };
  return count("{[(") - count("}])");
}

}  // namespace

class Reader::File {
 public:
  File(Reader& reader, const fs::path& path, std::uint32_t index, JitcodeHead bare)
      : reader_(&reader),
        path_(&path),
        cursor_(reader.module_->sources[index].text, {index, 1, 1}),
        roles_(find_logged_jitcodes(cursor_.rest())),
        bare_(std::move(bare)) {}

  void read() {
    for (; !cursor_.at_end() && !reader_->diagnostics_->is_full(); cursor_.next_line()) {
      // A fence is what remains of pasting from Markdown.
      if (cursor_.at_line_end() || cursor_.rest().starts_with("```")) continue;
      const Cursor start = cursor_;
      try {
        read_line();
      } catch (SyntaxError& error) {
        if (start.peek() != '.') suspect_damage(start, error);
        reader_->diagnostics_->error(reader_->module_->sources, error.location,
                                     std::move(error.message), std::move(error.note));
        if (start.peek() == '.') skip_directive(start);
      }
    }
    close_listing();
  }

 private:
  void read_line() {
    const LineRole role = roles_.empty() ? LineRole::read : roles_[cursor_.location().line - 1];
    if (role == LineRole::pass_over) return;
    if (role == LineRole::name) {
      read_logged_name();
    } else if (cursor_.peek() != '.') {
      if (!listing_) open_listing(std::move(bare_), cursor_.location());
      listing_->read_line(cursor_);
    } else if (cursor_.accept_word(".jitcode")) {
      read_header(JitcodeHead::Origin::named);
    } else if (opens_stub_body(cursor_)) {
      cursor_.word();
      read_header(JitcodeHead::Origin::stub);
    } else if (cursor_.accept_word(".include")) {
      read_include();
    } else {
      read_declaration(cursor_, reader_->module_->declarations);
    }
  }

  // Lines with offsets were written by the codewriter, so what is wrong with them came later.
  void suspect_damage(Cursor line, SyntaxError& error) const {
    if (!listing_ || !listing_->has_offsets()) return;
    Cursor next = line;
    next.next_line();
    next.skip_blanks_and_lines();
    std::string_view cause = "the text ends here, and may have been cut short or wrapped";
    if (!next.at_end()) {
      const bool is_whole =
          starts_with_offset(line) && (starts_with_offset(next) || next.peek() == '.');
      if (is_whole || error.note.find("wrapped") != std::string::npos) return;
      cause = "if the line was wrapped, join it again";
    }
    error.note =
        error.note.empty() ? std::string(cause) : fmt::format("{}; or else: {}", cause, error.note);
  }

  // Leaves the cursor on the last line of a directive that had an error.
  void skip_directive(Cursor line) {
    const auto text_of = [](const Cursor& at) { return at.rest().substr(0, at.rest().find('\n')); };
    for (std::ptrdiff_t depth = open_brackets(text_of(line)); depth > 0;) {
      Cursor next = line;
      next.next_line();
      next.skip_blanks();
      if (next.at_end() || next.peek() == '.') break;
      line = next;
      depth += open_brackets(text_of(line));
    }
    cursor_ = line;
  }

  // A log has many namesakes. They are numbered as the codewriter numbers their files.
  void read_logged_name() {
    std::string_view name = cursor_.rest().substr(0, cursor_.rest().find('\n'));
    name = name.substr(0, name.rfind(':'));
    name.remove_prefix(std::min(name.find_first_not_of('.'), name.size()));  // pytest's progress
    const std::size_t number = ++reader_->logged_names_[std::string(name)];
    open_listing({.name = number == 1 ? std::string(name) : fmt::format("{}.{}", name, number),
                  .origin = JitcodeHead::Origin::file},
                 cursor_.location());
  }

  void read_header(JitcodeHead::Origin origin) {
    cursor_.skip_blanks();
    const Location location = cursor_.location();
    JitcodeHead head;
    head.origin = origin;
    head.name = read_jitcode_name(cursor_);
    if (cursor_.accept('(')) head.parameters = read_parameters(cursor_);
    if (origin == JitcodeHead::Origin::stub) {
      cursor_.expect(':');
    } else if (cursor_.accept_word("dump")) {
      head.origin = JitcodeHead::Origin::file;
    }
    open_listing(std::move(head), location);
    cursor_.expect_line_end();
  }

  void open_listing(JitcodeHead head, Location location) {
    close_listing();
    head.location = location;
    listing_.emplace(*reader_->module_, std::move(head));
  }

  void close_listing() {
    if (!listing_) return;
    reader_->module_->listings.push_back(std::move(*listing_).finish(reader_->options_->live_size));
    listing_.reset();
  }

  // "FILE" is looked for beside this file, then on the include path; <FILE> only on the path.
  fs::path find_include() {
    cursor_.skip_blanks();
    const Location location = cursor_.location();
    const bool on_path_only = cursor_.peek() == '<';
    const std::string_view quoted = on_path_only ? cursor_.term() : "";
    const std::string name =
        on_path_only ? std::string(quoted.substr(1, quoted.size() - 2)) : cursor_.quoted_bytes();
    std::vector<fs::path> folders = reader_->options_->include_path;
    if (!on_path_only) folders.insert(folders.begin(), path_->parent_path());
    for (const fs::path& folder : folders) {
      std::error_code ignored;
      if (fs::is_regular_file(folder / name, ignored)) return (folder / name).lexically_normal();
    }
    if (folders.empty()) reader_->lacks_include_path_ = true;
    throw SyntaxError{location, fmt::format("cannot find `{}`", name),
                      "name the folder that holds it with -I DIR"};
  }

  void read_include() {
    cursor_.skip_blanks();
    const Location location = cursor_.location();
    const fs::path path = find_include();
    JitcodeHead bare = head_for_file(path);
    if (cursor_.accept_word("as")) {
      bare.name = read_jitcode_name(cursor_);
      bare.origin = JitcodeHead::Origin::named;
    }
    cursor_.expect_line_end();

    std::error_code ignored;
    const std::string key = fs::canonical(path, ignored).string();
    if (reader_->being_read_.contains(key)) {
      throw SyntaxError{location, "this file includes itself", "take this line out"};
    }
    if (!reader_->included_.emplace(key, bare.name).second) return;
    if (reader_->being_read_.size() >= limits::kIncludeDepth) {
      throw SyntaxError{
          location, fmt::format("includes nest more than {} deep", limits::kIncludeDepth), {}};
    }
    absl::StatusOr<std::string> bytes = read_file(path);
    if (!bytes.ok()) {
      throw SyntaxError{
          location,
          fmt::format("cannot read `{}`: {}", path.string(), std::string(bytes.status().message())),
          {}};
    }
    reader_->being_read_.insert(key);
    reader_->read(path, *std::move(bytes), std::move(bare));
    reader_->being_read_.erase(key);
  }

  Reader* reader_;
  const fs::path* path_;
  Cursor cursor_;
  std::vector<LineRole> roles_;
  JitcodeHead bare_;
  std::optional<ListingReader> listing_;
};

void Reader::read(const fs::path& path, std::string bytes, JitcodeHead bare) {
  Sources& sources = module_->sources;
  const std::uint32_t index =
      sources.add(path == "-" ? "<stdin>" : path.string(), to_text(std::move(bytes)));
  const std::string& text = sources[index].text;
  if (text.find('\0') != std::string::npos) {
    // Windows PowerShell's `>` writes it. ASCII in it has a NUL in every other byte.
    const bool is_utf16 = text.size() > 5 && (text[2] == '\0') != (text[3] == '\0') &&
                          (text[2] == '\0') == (text[4] == '\0') &&
                          (text[3] == '\0') == (text[5] == '\0');
    diagnostics_->error(
        sources, {index, 0, 0},
        is_utf16 ? "this file is saved as UTF-16" : "this is not text: it has NUL bytes",
        is_utf16 ? "save it as UTF-8" : "give a dump or a .jit file");
    return;
  }
  if (text.size() > limits::kLinesPerFile &&
      std::cmp_greater(std::ranges::count(text, '\n'), limits::kLinesPerFile)) {
    diagnostics_->error(
        sources, {index, 0, 0},
        fmt::format("this file is past the limit of {} lines", limits::kLinesPerFile),
        "split it, and `.include` the parts");
    return;
  }
  File(*this, path, index, std::move(bare)).read();
}

bool Reader::read_if_bare(const fs::path& path, std::string bytes, JitcodeHead bare) {
  std::string text = to_text(std::move(bytes));
  if (text.find('\0') != std::string::npos) return false;
  for (Cursor line(text, {}); !line.at_end(); line.next_line()) {
    if (line.accept('.')) return false;
  }
  read(path, std::move(text), std::move(bare));
  return true;
}

JitcodeHead head_for_file(const fs::path& path) {
  const bool is_numbered =
      path.extension().native().find_first_not_of(".0123456789") == std::string::npos;
  JitcodeHead head;
  head.origin = JitcodeHead::Origin::file;
  head.name = path == "-" ? "main" : (is_numbered ? path.filename() : path.stem()).string();
  return head;
}

}  // namespace jitcode
