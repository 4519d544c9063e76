import { fuzzArg, fuzzMethod, fuzzProp } from "fast-fuzz-shim";

export class Tank {
  @fuzzProp("integer", 0, 0, 50)
  level!: number;

  @fuzzMethod
  fill(@fuzzArg("integer", 0, 1, 10) amount: number): Tank {
    if (this.level + amount > 55) throw new RangeError("overflow");
    const tank = new Tank();
    tank.level = this.level + amount;
    return tank;
  }
}
