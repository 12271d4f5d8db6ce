#include <jitcode/tools/bridge/module_data.hpp>

#include <absl/strings/escaping.h>
#include <nlohmann/json.hpp>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/tools/bridge/recording.hpp>

namespace jitcode::bridge {
namespace {

// Braces alone would make an object of a pair that starts with a string.
template <class... Items>
Json list(Items&&... items) {
  Json all = Json::array();
  (all.push_back(std::forward<Items>(items)), ...);
  return all;
}

Json register_data(Register reg) { return list("register", name_of(reg.kind), reg.index); }

// A descr that fits no object gets nothing: we stop where it would be used.
Json descr_data(const Descr& descr, Role role) {
  if (const auto* callee = std::get_if<JitCodeDescr>(&descr))
    return list("jitcode", callee->function);
  if (const auto* size = std::get_if<SizeDescr>(&descr)) return list("type", size->type->id());
  if (const auto* array = std::get_if<ArrayDescr>(&descr)) {
    if (role == Role::raw_array) return list("raw", name_of(array->scalar), 0);
    if (array->type != nullptr) return list("type", array->type->id());
  }
  const FieldDescr* const field =
      role == Role::interior ? std::get_if<InteriorDescr>(&descr) : std::get_if<FieldDescr>(&descr);
  if (field == nullptr) return list("unused");
  if (role == Role::raw_field) return list("raw", name_of(field->scalar), field->offset);
  if (field->open_field != kNone) return list("open_field", field->open_field);
  return field->owners.count > 0 ? list("field", field->owners.first, field->offset)
                                 : list("unused");
}

// Each use of a constant or descr is linked by itself, and they are kept in the order of the code.
class JitcodeData {
 public:
  JitcodeData(const Program& program, std::size_t number)
      : listing_(decode(program.bytecode, program.bytecode.jitcodes[number])),
        linked_(&program.jitcodes[number]) {}

  Json write() && {
    Json instructions = Json::array();
    for (const Instruction& instruction : listing_.instructions)
      instructions.push_back(instruction_data(instruction));
    return {{"name", printable(listing_.name)}, {"instructions", std::move(instructions)}};
  }

 private:
  Json instruction_data(const Instruction& instruction) {
    Json operands = Json::array();
    const Operand* next = instruction.operands.data();
    for (const Parameter& parameter : info(instruction.op).parameters())
      operands.push_back(operand_data(next, parameter.role));
    Json data = {{"op", info(instruction.op).name},
                 {"offset", instruction.offset},
                 {"operands", std::move(operands)}};
    if (instruction.result) data["result"] = register_data(*instruction.result);
    if (const auto target = stored_into(instruction)) data["target"] = register_data(*target);
    return data;
  }

  Json operand_data(const Operand*& next, Role role) {
    const Operand& operand = *next++;
    Json items = Json::array();
    switch (operand.form) {
      case Operand::Form::reg: return register_data(operand.reg());
      case Operand::Form::constant:
        return list("constant", datum_data(linked_->constants[constants_++]));
      case Operand::Form::descr: return descr_data(linked_->descrs[descrs_++], role);
      case Operand::Form::label: return list("label", listing_.target_of(operand));
      case Operand::Form::cases:
        for (const Case& entry : listing_.switches[operand.index])
          items.push_back(list(entry.key, listing_.labels[entry.label].target));
        return list("cases", std::move(items));
      default:
        while (items.size() < operand.index) items.push_back(operand_data(next, Role::value));
        return list("list", name_of(operand.kind), std::move(items));
    }
  }

  Listing listing_;
  const LinkedJitcode* linked_;
  std::size_t constants_ = 0;
  std::size_t descrs_ = 0;
};

std::string_view shape_of(const Type& type) {
  if (type.id() == kStringType) return "string";
  if (type.id() == kUnicodeType) return "unicode";
  if (type.is_array()) return type.has_scalar_items() ? "scalars" : "structs";
  return type.origin == Type::Origin::inferred ? "open" : "struct";
}

Json types_data(const TypeTable& types) {
  Json all = Json::array();
  for (auto number = 1U; static_cast<TypeId>(number) != types.next_id(); ++number) {
    const Type& type = types[static_cast<TypeId>(number)];
    if (type.shape == Type::Shape::raw) continue;
    Json fields = Json::array();
    if (shape_of(type) != "open") {
      for (const Field& field : type.fields)
        fields.push_back(list(field.offset, name_of(field.scalar)));
    }
    all.push_back({{"number", number},
                   {"name", printable(type.name)},
                   {"shape", shape_of(type)},
                   {"base", type.base},
                   {"family_size", type.family.count},
                   {"size", type.size},
                   {"item_size", type.item_size},
                   {"may_be_retyped", type.may_be_retyped},
                   {"vtable", type.vtable},
                   {"fields", std::move(fields)}});
  }
  return all;
}

Json images_data(const std::vector<ObjectImage>& images) {
  Json all = Json::array();
  for (const ObjectImage& image : images) {
    Json links = Json::array();
    for (const ObjectImage::Link& link : image.links)
      links.push_back(list(link.offset, datum_data(link.target)));
    all.push_back({{"type", image.type},
                   {"length", image.length},
                   {"bytes", to_hex(image.bytes)},
                   {"links", std::move(links)}});
  }
  return all;
}

Json functions_data(const Program& program) {
  Json all = Json::array();
  for (const Function& function : program.functions) {
    const Native* const native = function.native;
    all.push_back({{"address", address_of(program, function)},
                   {"name", printable(function.name)},
                   {"jitcode", function.jitcode},
                   {"native", native != nullptr ? list(native->name, native->types) : Json()}});
  }
  return all;
}

}  // namespace

Json module_data(const Program& program) {
  Json jitcodes = Json::array();
  for (std::size_t number = 0; number < program.jitcodes.size(); ++number)
    jitcodes.push_back(JitcodeData(program, number).write());
  Json open_fields = Json::array();
  for (const OpenField& field : program.open_fields)
    open_fields.push_back(list(printable(field.name), name_of(widest_scalar(field.kind))));
  Json raw_blocks = Json::array();
  std::uint32_t block = RawMemory::kFirstImageBlock;
  for (const RawImage& image : program.raw_images)
    raw_blocks.push_back(list(RawAddress(block++, 0).bits(), to_hex(image.bytes)));
  Json portals = Json::array();
  for (const auto& [jitdriver, function] : program.portals)
    portals.push_back(list(jitdriver, function));
  const Type* const unicode_error = program.type_named("exceptions.UnicodeDecodeError");

  return {{"jitcodes", std::move(jitcodes)},
          {"functions", functions_data(program)},
          {"portals", std::move(portals)},
          {"types", types_data(program.types)},
          {"open_fields", std::move(open_fields)},
          {"string_hash_offset", kStringHashOffset},
          {"weakref", kWeakrefType},
          {"unicode_error", unicode_error != nullptr ? unicode_error->id() : TypeId::none},
          {"prebuilt", images_data(program.prebuilt)},
          {"fresh", images_data(program.fresh)},
          {"raw_blocks", std::move(raw_blocks)}};
}

// We stop at an op that reads an unknown constant, so only a hint gets the zero that stands for it.
Json datum_data(const Datum& datum) {
  if (datum.form == Datum::Form::prebuilt) return list("prebuilt", datum.bits);
  if (datum.form == Datum::Form::fresh) return list("fresh", datum.bits);
  const Word bits = datum.form == Datum::Form::unknown ? 0 : datum.bits;
  if (datum.kind != Kind::ref) return list(name_of(datum.kind), from_word<Int>(bits));
  const Ref ref = from_word<Ref>(bits);
  if (ref.is_tagged()) return list("tagged", ref.tagged_value());
  return ref.is_unknown() ? list("unbound", ref.unknown_number()) : list("null", 0);
}

std::string to_hex(std::span<const std::byte> bytes) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

Int address_of(const Program& program, const Function& function) {
  const auto index = static_cast<std::uint32_t>(&function - program.functions.data());
  return RawAddress(RawMemory::kFunctionBlock, index).bits();
}

}  // namespace jitcode::bridge
