// Reports each statement that is reached, and each new type that a variable is seen to have.
// It is ES5, and holds on to the built-ins that it needs before the sample can replace them.
(function (print) {
  var seen = Object.create(null), parent = Object.getPrototypeOf, describe = Object.getOwnPropertyDescriptor;
  var keys = Object.keys, tag = typeof Symbol === "function" && Symbol.toStringTag;
  function own(object, key) {
    var property = key && describe(object, key);
    return property && property.value;
  }
  // The nearest prototype that a built-in made. What the generator names ends in a digit after one letter.
  function className(value) {
    for (var at = parent(value), steps = 0; at && steps < 9; at = parent(at), steps++) {
      var constructor = own(at, "constructor");
      var name = own(at, tag) || (typeof constructor === "function" && constructor.name);
      if (typeof name === "string" && name && !(name[1] >= "0" && name[1] <= "9")) return name;
    }
    return "any";
  }
  return function (name, value) {
    try {
      var line = name;
      if (typeof name === "string") {
        var type = value === null ? "null" : typeof value;
        type = type === "function" ? "Function" : type === "object" ? className(value) : type;
        line = name + "\t" + type;
      }
      if (seen[line]) return;
      seen[line] = true;
      for (var found = type === "Object" ? keys(value) : [], i = 0; i < found.length && i < 6; i++) line += "\t" + found[i];
      print("\t" + line);
    } catch (error) {}
  };
})
