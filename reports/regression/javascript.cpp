#include "reports/regression/dialect.hpp"

namespace understudy {
namespace {

constexpr std::string_view kSupport = R"js(async function target(name) {
  const modules = await Promise.all(FILES.map((file) => import(file)));
  const owners = modules.flatMap((module) => [module, module.default ?? {}]);
  if (!name) return owners;
  const found = lookup(owners, name)[1] ?? owners.find((owner) => owner.name === name);
  assert.ok(found, `the replacement has no ${name}`);
  return [found];
}

function lookup(owners, name) {
  const [first, ...rest] = name.split(".");
  const owner = owners.find((candidate) => candidate[first] !== undefined);
  if (!owner) return [undefined, owners.find((candidate) => typeof candidate === "function" && candidate.name === name)];
  return rest.length > 0 ? lookup([owner[first]], rest.join(".")) : [owner, owner[first]];
}

async function observe(pending, operation, args, kwargs) {
  const owners = await pending;
  const seen = { args, kwargs, stdout: "", stderr: "" };
  const writes = { stdout: process.stdout.write, stderr: process.stderr.write };
  try {
    const [owner, found] = lookup(owners, operation);
    let result;
    try {
      for (const name in writes) process[name].write = (text) => Boolean((seen[name] += text));
      result = operation === "$new" ? new owners[0](...args) : typeof found === "function" ? found.apply(owner, args) : found;
    } finally {
      for (const name in writes) process[name].write = writes[name];
    }
    result = await result;
    seen.return = result?.next && result[Symbol.iterator] && operation !== "$new" ? [...result] : result;
  } catch (error) {
    seen.error = error;
  }
  return seen;
}

function returned(seen) {
  if ("error" in seen) throw seen.error;
  return seen.return;
}

function raised(seen, types, message) {
  assert.ok("error" in seen, "it throws nothing");
  assert.ok(types.includes(seen.error?.constructor.name) || types.includes(seen.error?.name), `it throws ${seen.error}`);
  if (message !== null) assert.strictEqual(seen.error.message, message);
}

function member(value, key) {
  const found = value instanceof Map && value.has(key) ? value.get(key) : value?.[key];
  return typeof found === "function" ? found.call(value) : found;
}

// A form of the value that is equal just where the values count as the same.
function shape(value, strict) {
  if (Array.isArray(value)) return value.map((item) => shape(item, strict));
  if (value instanceof Set || value instanceof Date || ArrayBuffer.isView(value)) return value;
  if (value instanceof Map && (strict || [...value.keys()].some((key) => typeof key !== "string"))) return value;
  if (value !== null && typeof value === "object") {
    const members = value instanceof Map ? [...value] : Object.entries(value);
    return Object.fromEntries(members.map(([key, item]) => [key, shape(item, strict)]));
  }
  if (strict) return value;
  if (typeof value === "bigint" && BigInt(Number(value)) === value) return Number(value);
  return value === 0 ? 0 : (value ?? null);
}

function equal(one, other) {
  return util.isDeepStrictEqual(shape(one, false), shape(other, false));
}

function same(actual, expected, strict) {
  assert.deepStrictEqual(shape(actual, strict), shape(expected, strict));
}

function holds(condition, text) {
  assert.ok(condition, text);
}
)js";

constexpr std::string_view kModule = R"js(// @ts-nocheck
import assert from "node:assert";
import test from "node:test";
import util from "node:util";

const FILES = {1};

{0}{2})js";

constexpr std::string_view kScript = R"js(// @ts-nocheck
const assert = require("node:assert");
const test = require("node:test");
const util = require("node:util");

const FILES = {1};

{0}{2})js";

}  // namespace

Dialect javascript_dialect(bool is_module) {
  return {{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"},
          "//",
          "  ",
          kSupport,
          {{"file", is_module ? kModule : kScript},
           {"test", "\ntest(\"{}\", async (context) => {{\n{}}});\n"},
           {"skip", "context.skip({});"},
           {"statement", "{};"},
           {"assign", "const {} = {};"},
           {"observe", "await observe({})"},
           {"null", "null"},
           {"NaN", "NaN"},
           {"Infinity", "Infinity"},
           {"-Infinity", "-Infinity"},
           {"property", "[{}]: {}"},
           {"$undefined", "undefined"},
           {"$int", "{}n"},
           {"$bigint", "{}n"},
           {"$time", "new Date({})"},
           {"$set", "new Set({})"},
           {"$map", "new Map({})"},
           {"$bytes", "Buffer.from({}, \"base64\")"},
           {"$decimal", "Number({})"},
           {"arrow", "({}) => ({})"},
           {"?\?/2", "({} ?? {})"},
           {"%/2", "({} % {})"},
           {"map/2", "{}.map({})"},
           {"filter/2", "{}.filter({})"},
           {"every/2", "{}.every({})"},
           {"some/2", "{}.some({})"},
           {"includes/2", "{}.includes({})"},
           {"startsWith/2", "{}.startsWith({})"},
           {"endsWith/2", "{}.endsWith({})"},
           {"join/2", "{}.join({})"},
           {"Math.abs/1", "Math.abs({})"},
           {"Math.floor/1", "Math.floor({})"},
           {"Math.round/1", "Math.round({})"},
           {"Math.min/2", "Math.min({}, {})"},
           {"Math.max/2", "Math.max({}, {})"}}};
}

}  // namespace understudy
