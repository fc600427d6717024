// A secret from another resource goes into the types whose SDK sends it on as plain text.
const pulumi = require("@pulumi/pulumi");
const k8s = require("@pulumi/kubernetes");

const login = k8s.core.v1.Secret.get("login", "leak/login");
const password = login.data.password.apply(text => Buffer.from(text, "base64").toString());
new k8s.helm.v3.Chart("older", { path: "shop", namespace: "leak", values: { password }, skipAwait: true });
password.apply(text => new k8s.yaml.ConfigGroup("group", {
  yaml: `{apiVersion: v1, kind: ConfigMap, metadata: {name: given}, data: {url: "db://app:${text}@db"}}`,
}));
