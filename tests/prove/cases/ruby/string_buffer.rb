# expect: same --types String,Integer

def before(name, count)
  line = +''
  line << name
  line << ' x' << count.to_s if count > 1
  line
end

def after(name, count)
  count > 1 ? "#{name} x#{count}" : name
end
