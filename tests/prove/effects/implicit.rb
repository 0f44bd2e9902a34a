# frozen_string_literal: true

# Calls that the code does not spell out. Each method's name starts with its verdict.
class Money
  def +(other) = puts(other)
  def [](key) = ENV.fetch(key)
  def to_s = Time.now.to_s
  def method_missing(name) = puts(name)
  def respond_to_missing?(_name) = true
end

def plus_one(value) = value + 1

# uneffect:effect none
def violated_operator = plus_one(Money.new)

# uneffect:effect none
def holds_operator = plus_one(1)

# uneffect:effect none
def violated_index = Money.new['a']

# uneffect:effect none
def violated_text = "a #{Money.new}"

# uneffect:effect none
def violated_missing = Money.new.size
