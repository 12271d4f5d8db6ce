// The stages of linking, in order.
#include <jitcode/runtime/link/constant_linker.hpp>
#include <jitcode/runtime/link/descr_linker.hpp>
#include <jitcode/runtime/link/scenario_linker.hpp>

namespace jitcode {

std::shared_ptr<Program> link(Bytecode bytecode, Diagnostics& diagnostics) {
  auto program = std::make_shared<Program>();
  program->bytecode = std::move(bytecode);
  program->jitcodes.resize(program->bytecode.jitcodes.size());
  for (const Jitcode& jitcode : program->bytecode.jitcodes) program->jitcode_index.add(jitcode);
  const Linking linking = {*program, diagnostics};

  DeclaredTypes declared(linking);
  const Sites sites = survey_sites(linking);
  if (diagnostics.failed()) return nullptr;

  FunctionLinker functions(linking);
  functions.link_portals(sites);
  InferredTypes inferred(linking, declared);
  note_raw_structs(linking, inferred);
  const std::vector<const Descr*> descrs =
      link_descrs(linking, sites, declared, inferred, functions);
  ValueLinker values(linking, declared, functions);
  link_constants(linking, sites, descrs, inferred, functions, values);
  link_scenario(linking, declared, functions, values);
  return diagnostics.failed() ? nullptr : program;
}

}  // namespace jitcode
