#include "reports/regression/dialect.hpp"

namespace understudy {
namespace {

constexpr std::string_view kSupport = R"ruby(require 'minitest/autorun'
require 'set'
require 'time'

# What the tests below are made of.
module RegressionSupport
  def target(name)
    self.class::FILES.each { |file| file.start_with?('.') ? require_relative(file) : require(file) }
    [name.empty? ? TOPLEVEL_BINDING.receiver : Object.const_get(name.gsub('.', '::'))]
  end

  def observe(owners, operation, args, kwargs)
    seen = { 'args' => args, 'kwargs' => kwargs }
    name = operation == '$new' ? 'new' : operation
    keywords = kwargs.empty? ? nil : kwargs.transform_keys(&:to_sym)
    seen['stdout'], seen['stderr'] = capture_io do
      result = keywords ? owners[0].__send__(name, *args, **keywords) : owners[0].__send__(name, *args)
      seen['return'] = result.is_a?(Enumerator) ? result.to_a : result
    rescue StandardError, ScriptError, SystemExit => e
      seen['error'] = e
    end
    seen
  end

  def returned(seen)
    flunk "it raises #{seen['error'].inspect}" if seen.key?('error')
    seen['return']
  end

  def raised(seen, types, message)
    assert seen.key?('error'), 'it raises nothing'
    assert_includes types, seen['error'].class.name
    assert_equal message, seen['error'].message if message
  end

  def member(value, key)
    return value.fetch(key) { value[key.to_s.to_sym] } if value.is_a?(Hash) && key != 'length'
    return key.negative? ? nil : value[key] if key.is_a?(Integer)

    value.respond_to?(key) ? value.public_send(key) : value.instance_variable_get("@#{key}")
  end

  def moment(text)
    text.include?('T') ? Time.iso8601(text) : Date.iso8601(text)
  end

  def decimal(text)
    require 'bigdecimal'
    BigDecimal(text)
  end

  # A form of the value that is equal just where the values count as the same.
  def shape(value, strict)
    case value
    when Hash then value.map { |key, item| [shape(key, strict), shape(item, strict)] }.to_h
    when Array then value.map { |item| shape(item, strict) }
    when Symbol then strict ? value : value.to_s
    when Numeric then strict || value.to_s == 'NaN' ? [value.class, value.to_s] : value
    when Struct then shape(value.to_h.transform_keys(&:to_s), strict)
    when Set, Time then value
    else fields(value).empty? ? value : shape(fields(value), strict)
    end
  end

  def fields(value)
    value.instance_variables.map { |name| [name.to_s.delete('@'), value.instance_variable_get(name)] }.to_h
  end

  def equal(one, other)
    shape(one, false) == shape(other, false)
  end

  def same(actual, expected, strict)
    assert_equal [shape(expected, strict)], [shape(actual, strict)]
  end

  def holds(condition, text)
    assert condition, text
  end
end
)ruby";

}  // namespace

Dialect ruby_dialect() {
  return {{".rb"},
          "#",
          "    ",
          kSupport,
          {{"file",
            "{}\nclass RegressionsTest < Minitest::Test\n  include RegressionSupport\n\n  FILES = {}.freeze\n{}end\n"},
           {"test", "\n  def test_{}\n{}  end\n"},
           {"skip", "skip {}"},
           {"null", "nil"},
           {"NaN", "Float::NAN"},
           {"Infinity", "Float::INFINITY"},
           {"-Infinity", "-Float::INFINITY"},
           {"property", "{} => {}"},
           {"$undefined", "nil"},
           {"$symbol", ":{}"},
           {"$symbols", "{}.transform_keys(&:to_sym)"},
           {"$set", "Set.new({})"},
           {"$map", "{}.to_h"},
           {"$bytes", "{}.unpack1('m')"},
           {"$decimal", "decimal({})"},
           {"$rational", "Rational({})"},
           {"arrow", "->({}) {{ {} }}"},
           {"?\?/2", "({0}.nil? ? {1} : {0})"},
           {"//2", "{}.fdiv({})"},
           {"%/2", "{}.remainder({})"},
           {"map/2", "{}.map(&{})"},
           {"filter/2", "{}.select(&{})"},
           {"every/2", "{}.all?(&{})"},
           {"some/2", "{}.any?(&{})"},
           {"includes/2", "{}.include?({})"},
           {"startsWith/2", "{}.start_with?({})"},
           {"endsWith/2", "{}.end_with?({})"},
           {"join/2", "{}.join({})"},
           {"Math.abs/1", "{}.abs"},
           {"Math.floor/1", "{}.floor"},
           {"Math.round/1", "({} + 0.5).floor"},
           {"Math.min/2", "[{}, {}].min"},
           {"Math.max/2", "[{}, {}].max"}}};
}

}  // namespace understudy
