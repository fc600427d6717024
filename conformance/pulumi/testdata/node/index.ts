// A TypeScript program on Pulumi's own SDKs, which knows nothing of Purlin.
import * as google from "@pulumi/google-native";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();

const bucket = new google.storage.v1.Bucket("assets", { labels: { release: config.require("release") } });

const settings = new k8s.core.v1.ConfigMap("settings", {
    data: { bucket: bucket.name, release: config.require("release") },
});

new k8s.core.v1.Secret("login", {
    metadata: { name: "login" },
    stringData: { password: config.requireSecret("password") },
});

new k8s.yaml.ConfigFile("account", { file: "account.yaml" });

if (config.getBoolean("fail")) {
    throw new Error("told to fail with " + config.require("password"));
}

export const name = settings.metadata.name;
export const passphrase = process.env.PULUMI_CONFIG_PASSPHRASE ?? "withheld";
