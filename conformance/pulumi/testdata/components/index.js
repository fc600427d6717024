// Uses the plugin in ../go/pulumi-resource-shop, as a generated SDK would.
const pulumi = require("@pulumi/pulumi");

class Store extends pulumi.ComponentResource {
  constructor(name, args, opts) {
    super("shop:index:Store", name, { ...args, stocked: undefined, login: undefined }, opts, true);
  }
  greet(who) {
    return pulumi.runtime.call("shop:index:Store/greet", { __self__: this, who }, this);
  }
}

const sign = (name) => ({ type, props, opts }) =>
  type === "pulumi:index:Stash" ? { props: { input: pulumi.interpolate`${props.input} ${name}` }, opts } : undefined;
pulumi.runtime.registerResourceTransform(sign("stack"));

const config = new pulumi.Config();
const namespace = config.get("namespace");
const providers = namespace ? [new pulumi.ProviderResource("kubernetes", "elsewhere", { namespace })] : [];
const item = new pulumi.Stash("item", { input: config.require("item") }, { transforms: [sign("own")] });
const store = new Store(config.get("name") ?? "corner", { item: item.input, password: config.requireSecret("password"), sign: !!namespace }, {
  providers,
  aliases: config.get("name") ? [{ name: "corner" }] : [],
  protect: config.getBoolean("protect"),
  transforms: [sign("store")],
});

exports.first = item.output;
exports.stocked = store.stocked;
exports.login = store.login;
exports.greeting = store.greet(item.id.apply(() => "Ada")).greeting;
exports.store = store.urn;
