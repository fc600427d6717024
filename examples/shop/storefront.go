package main

import (
	"github.com/purlin-iac/purlin"

	appsv1 "shop/gen/kubernetes/apps/v1"
	corev1 "shop/gen/kubernetes/core/v1"
	metav1 "shop/gen/kubernetes/meta/v1"
)

func newStorefront(ctx *purlin.Context, api purlin.Input[string]) {
	labels := purlin.Dict{"app": "storefront"}
	purlin.Must(appsv1.NewDeployment(ctx, "storefront", &appsv1.DeploymentArgs{
		Spec: &appsv1.DeploymentSpecArgs{
			Replicas: purlin.Config(ctx, "replicas", purlin.Int(2)),
			Selector: &metav1.LabelSelectorArgs{MatchLabels: labels},
			Template: &corev1.PodTemplateSpecArgs{
				Metadata: &metav1.ObjectMetaArgs{Labels: labels},
				Spec: &corev1.PodSpecArgs{Containers: corev1.ContainerList{{
					Name:  purlin.String("web"),
					Image: purlin.String("nginx:1.27"),
					Env:   corev1.EnvVarList{{Name: purlin.String("API_URL"), Value: api}},
				}}},
			},
		},
	}))
	purlin.Must(corev1.NewService(ctx, "storefront", &corev1.ServiceArgs{
		Spec: &corev1.ServiceSpecArgs{Selector: labels, Ports: corev1.ServicePortList{{Port: purlin.Int(80)}}},
	}))
}
