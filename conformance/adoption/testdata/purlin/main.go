// Command shop is ../pulumi, rewritten on Purlin's SDK.
package main

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"

	compute "shop/gen/google/compute/alpha"
	computebeta "shop/gen/google/compute/beta"
	corev1 "shop/gen/kubernetes/core/v1"
	metav1 "shop/gen/kubernetes/meta/v1"
)

func must[T any](resource T, err error) T {
	if err != nil {
		panic(err)
	}
	return resource
}

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		token, count := purlin.RequireSecretConfig[string](ctx, "token"), purlin.RequireConfig[int64](ctx, "size")
		size := purlin.Sprintf("%d", count)
		capacity := must(compute.NewReservation(ctx, "capacity", &compute.ReservationArgs{
			Zone: purlin.String("us-central1-a"),
			SpecificReservation: &compute.AllocationSpecificSKUReservationArgs{
				Count:              purlin.Int(count),
				InstanceProperties: &compute.AllocationSpecificSKUAllocationReservedInstancePropertiesArgs{MachineType: purlin.String("n2-standard-4")},
			},
		}, purlin.Protect()))
		tenant := must(computebeta.NewNodeTemplate(ctx, "tenant", &computebeta.NodeTemplateArgs{
			Name: purlin.String("tenant"), Region: purlin.String("us-central1"), NodeType: purlin.String("n2-node-80-640"),
		}, purlin.RetainOnDelete()))

		site := must(purlin.NewComponent(ctx, "shop:web:Site", "site"))
		namespace := purlin.String("shop")
		pages := must(corev1.NewConfigMap(ctx, "pages", &corev1.ConfigMapArgs{
			Metadata: &metav1.ObjectMetaArgs{Namespace: namespace},
			Data:     purlin.StringMap{"reservation": capacity.Name},
		}, purlin.Parent(site)))
		must(corev1.NewSecret(ctx, "api", &corev1.SecretArgs{
			Metadata:   &metav1.ObjectMetaArgs{Name: purlin.String("api"), Namespace: namespace},
			StringData: purlin.StringMap{"token": token},
		}, purlin.Parent(site)))
		must(corev1.NewConfigMapPatch(ctx, "listing", &corev1.ConfigMapPatchArgs{
			Metadata: &metav1.ObjectMetaArgs{Name: purlin.String("directory"), Namespace: namespace},
			Data:     purlin.StringMap{"template": tenant.SelfLink, "size": size},
		}))
		clientSide := must(purlin.NewKubernetesProvider(ctx, "client-side", &purlin.KubernetesProviderArgs{Namespace: namespace}))
		must(corev1.NewService(ctx, "front", &corev1.ServiceArgs{
			Metadata: &metav1.ObjectMetaArgs{Labels: purlin.StringMap{"size": size}},
			Spec:     &corev1.ServiceSpecArgs{Ports: corev1.ServicePortList{{Port: purlin.Int(80)}}},
		}, purlin.Provider(clientSide), kube.SkipWait()))
		ctx.Export("pages", pages.Name)
		ctx.Export("token", token)
		return nil
	})
}
