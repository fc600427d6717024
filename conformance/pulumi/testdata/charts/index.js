const pulumi = require("@pulumi/pulumi");
const k8s = require("@pulumi/kubernetes");

const config = new pulumi.Config();
const values = { color: config.require("color"), password: config.requireSecret("password") };
const repo = config.require("repo");

const release = new k8s.helm.v3.Release("auto", {
  chart: "shop", repositoryOpts: { repo }, values, valueYamlFiles: [new pulumi.asset.FileAsset("large.yaml")],
  namespace: "made", createNamespace: true, skipAwait: true, timeout: 60, atomic: true, verify: config.getBoolean("verify"),
});
const service = k8s.core.v1.Service.get("web", pulumi.interpolate`${release.status.namespace}/${release.status.name}-web`);
exports.port = service.spec.ports[0].name;
exports.status = release.status;
exports.names = release.resourceNames;

const older = new k8s.helm.v3.Chart("older", { path: "shop", namespace: "charts", values, skipAwait: true });
exports.olderPort = older.getResourceProperty("v1/Service", "charts", "older-web", "spec").apply(spec => spec.ports[0].name);

const newer = new k8s.helm.v4.Chart("newer", { chart: "./shop", values, skipAwait: true }, { dependsOn: release });
exports.newer = newer.resources.apply(all => pulumi.all(all.map(one => one.urn)));

new k8s.kustomize.Directory("first", { directory: "overlay" });
new k8s.kustomize.v2.Directory("second", { directory: "overlay", namespace: "made" }, { dependsOn: release });
new k8s.yaml.v2.ConfigFile("file", { file: "overlay/account.yaml" });
const group = new k8s.yaml.v2.ConfigGroup("group", {
  skipAwait: true, objs: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "given" }, data: { release: release.name } }],
});
exports.annotations = group.resources.apply(all => all[0].metadata.annotations);
