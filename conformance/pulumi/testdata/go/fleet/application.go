package main

import (
	compute "github.com/pulumi/pulumi-google-native/sdk/go/google/compute/alpha"
	computebeta "github.com/pulumi/pulumi-google-native/sdk/go/google/compute/beta"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func named(name string) *metav1.ObjectMetaArgs {
	return &metav1.ObjectMetaArgs{Name: pulumi.String(name)}
}

// application declares the Kubernetes side.
func application(ctx *pulumi.Context, capacity *compute.Reservation, tenant *computebeta.NodeTemplate) {
	must(corev1.NewConfigMapPatch(ctx, "capacity", &corev1.ConfigMapPatchArgs{
		Metadata: &metav1.ObjectMetaPatchArgs{Name: pulumi.String("shared")},
		Data:     pulumi.StringMap{"nodeTemplate": tenant.SelfLink, "reserved": capacity.SpecificReservation.Count()},
	}))
	must(corev1.NewSecret(ctx, "login", &corev1.SecretArgs{
		Metadata: named("login"), StringData: pulumi.StringMap{"password": config.RequireSecret(ctx, "password")},
	}))
	labels := pulumi.StringMap{"app": pulumi.String("web")}
	web := must(appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{
		Metadata: &metav1.ObjectMetaArgs{Name: pulumi.String("web"), Annotations: pulumi.StringMap{"pulumi.com/skipAwait": pulumi.String("true")}},
		Spec: &appsv1.DeploymentSpecArgs{
			Replicas: pulumi.Int(config.RequireInt(ctx, "machines")),
			Selector: &metav1.LabelSelectorArgs{MatchLabels: labels},
			Template: &corev1.PodTemplateSpecArgs{
				Metadata: &metav1.ObjectMetaArgs{Labels: labels},
				Spec: &corev1.PodSpecArgs{Containers: corev1.ContainerArray{
					corev1.ContainerArgs{Name: pulumi.String("web"), Image: pulumi.String("web:" + config.Require(ctx, "release"))},
				}},
			},
		},
	}))
	// No plan can show this one before the Deployment exists.
	web.Metadata.Uid().ApplyT(func(uid *string) (string, error) {
		_, err := corev1.NewConfigMap(ctx, "late", &corev1.ConfigMapArgs{Metadata: named("late"), Data: pulumi.StringMap{"uid": pulumi.String(*uid)}})
		return "", err
	})
	elsewhere := must(kubernetes.NewProvider(ctx, "elsewhere", &kubernetes.ProviderArgs{Namespace: pulumi.String("fleet-elsewhere")}))
	must(corev1.NewServiceAccount(ctx, "runner", &corev1.ServiceAccountArgs{Metadata: named("runner")}, pulumi.Provider(elsewhere)))
}
