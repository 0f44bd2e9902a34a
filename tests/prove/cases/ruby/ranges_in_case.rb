# expect: same --types Integer

def before(age)
  case age
  when ..17 then :child
  when 18...65 then :adult
  else :senior
  end
end

def after(age)
  return :senior if age >= 65

  age.between?(18, 64) ? :adult : :child
end
