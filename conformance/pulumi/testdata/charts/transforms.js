// Transforms reach the objects of the components that Purlin serves itself.
const pulumi = require("@pulumi/pulumi");
const k8s = require("@pulumi/kubernetes");

const label = (key, value) => ({ custom, type, props, opts }) => {
  if (!custom || type.startsWith("kubernetes:helm")) return undefined;
  return { props: { ...props, metadata: { ...props.metadata, labels: { ...props.metadata.labels, [key]: value } } }, opts };
};
pulumi.runtime.registerResourceTransform(label("stack", "yes"));
pulumi.runtime.registerInvokeTransform(({ token, args, opts }) =>
  token === "kubernetes:yaml:decode" ? { args: { ...args, text: args.text.replace("before", "after") }, opts } : undefined);

const config = new pulumi.Config();
const values = { color: "red", password: config.requireSecret("password") };
const blue = ({ type, props, opts }) =>
  type === "kubernetes:helm.sh/v4:Chart" ? { props: { ...props, values: { ...props.values, color: "blue" } }, opts } : undefined;
const keep = ({ type, props, opts }) => (type.endsWith(":Secret") ? { props, opts: { ...opts, retainOnDelete: true } } : undefined);

new k8s.helm.v4.Chart("chart", { chart: "./shop", values, skipAwait: true }, { transforms: [label("team", config.require("team")), blue, keep] });
new k8s.helm.v3.Release("release", { name: "release", chart: "./shop", values, skipAwait: true });
new k8s.yaml.v2.ConfigGroup("group", { objs: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "given" } }] }, {
  transforms: [label("team", "group")],
});
new k8s.yaml.ConfigGroup("decoded", { yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: before}}" });
