// The same stack as the YAML program's, with the little that a generated SDK would add.
const path = require("path");
const pulumi = require("@pulumi/pulumi");
const messages = require("@pulumi/pulumi/proto/resource_pb");

function bridged(name) {
  const parameter = new messages.Parameterization();
  parameter.setName(name);
  parameter.setVersion("0.0.0");
  parameter.setValue(Buffer.from(JSON.stringify({ local: { path: path.resolve("sdks", name, "terraform-provider-" + name) } })));
  const request = new messages.RegisterPackageRequest();
  request.setName("terraform-provider");
  request.setVersion("0.0.0-dev");
  request.setParameterization(parameter);
  return new Promise((resolve, reject) =>
    pulumi.runtime.getMonitor().registerPackage(request, (error, reply) => (error ? reject(error) : resolve(reply.getRef()))),
  );
}

const packages = { google: bridged("google"), random: bridged("random"), tls: bridged("tls") };
const declare = (type, name, inputs, options) =>
  new pulumi.CustomResource(type, name, inputs, options, false, packages[type.split(":")[0]]);
const config = new pulumi.Config();

const suffix = declare("random:index/id:Id", "suffix", { byteLength: 4, hex: undefined });
const key = declare("tls:index/privateKey:PrivateKey", "key", { algorithm: "ED25519", privateKeyPem: undefined });
const bucket = declare("google:index/storageBucket:StorageBucket", "assets", {
  name: pulumi.interpolate`assets-${suffix.hex}`,
  location: config.require("location"),
  labels: { release: config.require("release") },
}, { deleteBeforeReplace: true });
declare("google:index/computeNetwork:ComputeNetwork", "network", { autoCreateSubnetworks: false });
const found = pulumi.runtime.invoke("google:index/getComputeNetwork:getComputeNetwork", { name: "default" }, {}, packages.google);

exports.bucket = bucket.name;
exports.key = key.privateKeyPem;
exports.found = found.then((network) => network.selfLink);
