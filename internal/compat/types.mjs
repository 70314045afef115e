// Prints the surface (see surface.go) of a TypeScript module. It uses the compiler that `npm ci` puts in js/.
import { createRequire } from "node:module";

const ts = createRequire(new URL("../../js/", import.meta.url))("typescript");
const entry = process.argv[2];
const program = ts.createProgram([entry], { strict: true, target: ts.ScriptTarget.ES2022, moduleResolution: ts.ModuleResolutionKind.Bundler, types: [] });
const checker = program.getTypeChecker();
const offers = {};
const demands = {};

function offer(place, fact) {
  const path = place ? `${place} > ${fact}` : fact;
  offers[path] = true;
  return path;
}

const demand = (place, fact) => (demands[`${place} > ${fact}`] = true);
const isInternal = (item) => item.getJsDocTags().some((tag) => tag.name === "internal");
const isOurs = (symbol) => symbol?.declarations?.some((node) => !program.isSourceFileDefaultLibrary(node.getSourceFile()));
const isPublic = (symbol) => isOurs(symbol) && !symbol.name.startsWith("#") && !isInternal(symbol);

// A value is given by the program, or returned to it. What is given may take more types, and what is returned only more words.
function describe(place, type, given, within) {
  for (const member of type.isUnion() ? type.types : [type]) {
    const plain = isOurs(member.symbol) && !member.isClass();
    const name = checker.isArrayType(member) ? "list" : plain ? "object" : checker.typeToString(member);
    if (given || member.isStringLiteral()) offer(place, name);
    else demand(place, `may be ${name}`);

    if (checker.isArrayType(member)) describe(offer(place, "[]"), checker.getTypeArguments(member)[0], given, within);
    else if (plain) describeMembers(place, member, given, within);
  }
}

function describeMembers(place, type, given, within) {
  if (within.includes(type)) return;
  within = [...within, type];
  for (const property of type.getProperties().filter(isPublic)) {
    const field = offer(place, `.${property.name}`);
    if (!(property.flags & ts.SymbolFlags.Optional) && given) demand(place, `needs ${property.name}`);
    describe(field, checker.getTypeOfSymbol(property), given, within);
  }
  for (const index of checker.getIndexInfosOfType(type)) describe(offer(place, "[key]"), index.type, given, within);
  for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
    if (isInternal(signature) || !signature.declaration) continue;
    const call = offer(place, "()");
    signature.parameters.forEach((parameter, i) => {
      if (!checker.isOptionalParameter(parameter.valueDeclaration)) demand(call, `needs argument ${i + 1}`);
      describe(offer(call, `argument ${i + 1}`), checker.getTypeOfSymbol(parameter), !given, within);
    });
    describe(offer(call, "result"), signature.getReturnType(), given, within);
  }
}

for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const place = offer("", exported.name);
  const typeOnly = exported.declarations.some(ts.isTypeOnlyImportOrExportDeclaration);
  if (symbol.flags & ts.SymbolFlags.Value && !typeOnly) describe(offer(place, "value"), checker.getTypeOfSymbol(symbol), false, []);
  // Interfaces and aliases are described where they are used, which tells whether they are given or returned.
  if (symbol.flags & ts.SymbolFlags.Class) describeMembers(place, checker.getDeclaredTypeOfSymbol(symbol), false, []);
}
console.log(JSON.stringify({ offers, demands }));
