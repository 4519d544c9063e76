// Classes at their edges: private names on foreign objects, `super` in odd places, built-ins as parents.

subclassOfBuiltin: {
  $weight(3);
  class Heir extends $constructorOf("Object") {
    a = $any;
    static get [Symbol.species]() { return $oneOf(this, Object.getPrototypeOf(this), undefined, $constructor); }
  }
  try { const instance = $use(Heir); $use(instance); $use(instance); } catch (error) {}
}

foreignNewTarget: {
  $weight(3);
  const target = $oneOf($constructor, Object.assign(function () {}, { prototype: $any }), $hostile($constructor), new Proxy(function () {}, { get() { throw $any; } }), new Proxy(function () {}.bind(), {}));
  try { Reflect.construct($constructorOf("Object"), $oneOf([], [$int], [$function], [$object], [$ArrayBuffer]), target); } catch (error) {}
}

stamped: {
  class Stamp extends (function (object) { return object; }) {
    #a = $any;
    #m() { return this.#a; }
    get #b() { return $any; }
    static m(object) { $oneOf: { return #a in object; return #m in object; object.#a++; object.#m(); object.#b = $any; object.#m = $any; return object?.#b; } }
  }
  const object = $object;
  try { $maybe: new Stamp(object); $maybe: new Stamp(object); Stamp.m($oneOf(object, $any)); } catch (error) {}
}

privateAccessors: {
  class Holder {
    static #c = $any;
    get #a() { $statements; return $any; }
    set #a(value) { $maybe: $statements; }
    set #b(value) {}
    m() { $oneOf: { this.#a += $numeric; [this.#a] = $iterable; ({ a: this.#a } = $object); this.#a ??= $any; this.#b; eval($code(() => { $statements; })); for (this.#a of $iterable); } return Holder.#c; }
  }
  try { new Holder().m(); } catch (error) {}
}

superInConstructor: {
  $weight(2);
  class Heir extends $oneOf($constructor, null, Object) {
    a = $any;
    constructor() {
      $oneOf: { (() => super())(); eval($code(() => { super(); })); { super(); super(); } this.a; super(...$iterable); try { super(); } finally { $statements; } ; }
      $maybe: return $any;
    }
  }
  try { new Heir(); } catch (error) {}
}

superProperty: {
  $weight(2);
  const object = {
    __proto__: $oneOf($object, null, $hostile($object), { set a(value) {}, get b() { return this; } }),
    m(key) { $oneOf: { super[key] = $any; super.a += $numeric; super[key]++; delete super.a; [super.a] = $iterable; super[key] ??= $any; return super.b?.(); return () => super[key]; return eval($code(() => { super.a; })); } },
  };
  try { object.m.call($oneOf(object, $any, Object.freeze({ a: 1 })), $key); } catch (error) {}
}

computedNames: {
  try {
    class Named {
      [$key] = $oneOf(function () {}, class {}, () => {});
      static [$key] = class { static name = $any; };
      static async *[$key]() {}
      static { $statements; }
    }
    new Named();
  } catch (error) {}
}
