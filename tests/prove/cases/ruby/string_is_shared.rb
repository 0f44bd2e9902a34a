# expect: differ --types String

def before(name)
  name + '!'
end

def after(name)
  name << '!'
end
