import { useState } from "react";
import { key } from "../api/session";
import { Field, Form, Text } from "../ui/controls";
import { Failure } from "../ui/states";

export function Brand() {
  return (
    <div className="brand">
      <img src="/icon.svg" alt="" width={20} height={20} />
      Espalier
    </div>
  );
}

export function SignIn({ error }: { error: unknown }) {
  const [typed, setTyped] = useState("");
  return (
    <Form className="card centred padded stack" onSubmit={() => key.set(typed.trim())}>
      <title>Sign in · Espalier</title>
      <Brand />
      <Field label="Key">
        <Text type="password" required autoFocus value={typed} onChange={setTyped} />
      </Field>
      <Failure error={error} />
      <div className="row">
        <p className="muted grow">
          <code>espalier key create USER</code> on the server makes one.
        </p>
        <button className="primary">Sign in</button>
      </div>
    </Form>
  );
}
