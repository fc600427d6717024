// Command demo declares, on Purlin's SDK, the stack that PURLIN_PULUMI_STACK points at.
package main

import (
	"errors"

	"github.com/purlin-iac/purlin"

	corev1 "demo/gen/kubernetes/core/v1"
	metav1 "demo/gen/kubernetes/meta/v1"
)

func main() { purlin.Run(demo) }

func named(name purlin.Input[string]) *metav1.ObjectMetaArgs {
	return &metav1.ObjectMetaArgs{Name: name, Namespace: purlin.String("demo")}
}

func demo(ctx *purlin.Context) error {
	app, err := purlin.NewComponent(ctx, "demo:index:App", "app")
	if err != nil {
		return err
	}
	settings, err := corev1.NewConfigMap(ctx, "settings",
		&corev1.ConfigMapArgs{Metadata: named(nil), Data: purlin.StringMap{"colour": purlin.String("blue")}}, purlin.Parent(app))
	if err != nil {
		return err
	}
	password := purlin.RequireSecretConfig[string](ctx, "password")
	ctx.Export("password", password)
	ctx.Export("settingsName", settings.Name)
	_, secretErr := corev1.NewSecret(ctx, "creds",
		&corev1.SecretArgs{Metadata: named(purlin.String("creds")), StringData: purlin.StringMap{"password": password}}, purlin.Parent(app))
	_, patchErr := corev1.NewConfigMapPatch(ctx, "link",
		&corev1.ConfigMapPatchArgs{Metadata: named(purlin.String("shared")), Data: purlin.StringMap{"settings": settings.Name}})
	return errors.Join(secretErr, patchErr)
}
