// Command fleet is a program on Pulumi's own SDKs, which knows nothing of Purlin.
package main

import (
	compute "github.com/pulumi/pulumi-google-native/sdk/go/google/compute/alpha"
	computebeta "github.com/pulumi/pulumi-google-native/sdk/go/google/compute/beta"
	deploymentmanager "github.com/pulumi/pulumi-google-native/sdk/go/google/deploymentmanager/alpha"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

const logBucket = "resources:\n- name: fleet-logs\n  type: storage.v1.bucket\n  properties:\n    location: US\n"

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		if other := config.Get(ctx, "reads"); other != "" {
			return read(ctx, other)
		}
		capacity := must(compute.NewReservation(ctx, "capacity", &compute.ReservationArgs{
			SpecificReservation: &compute.AllocationSpecificSKUReservationArgs{
				Count:              pulumi.String(config.Require(ctx, "machines")),
				InstanceProperties: &compute.AllocationSpecificSKUAllocationReservedInstancePropertiesArgs{MachineType: pulumi.String("n2-standard-4")},
			},
		}))
		tenant := must(computebeta.NewNodeTemplate(ctx, "tenant", &computebeta.NodeTemplateArgs{
			Region:             pulumi.String("us-central1"),
			NodeType:           pulumi.String("n2-node-80-640"),
			NodeAffinityLabels: pulumi.StringMap{"workload": pulumi.String(config.Require(ctx, "workload"))},
		}))
		must(deploymentmanager.NewDeployment(ctx, "logs", &deploymentmanager.DeploymentArgs{
			Labels: deploymentmanager.DeploymentLabelEntryArray{
				deploymentmanager.DeploymentLabelEntryArgs{Key: pulumi.String("workload"), Value: pulumi.String(config.Require(ctx, "workload"))},
			},
			Target: &deploymentmanager.TargetConfigurationArgs{Config: &deploymentmanager.ConfigFileArgs{Content: pulumi.String(logBucket)}},
		}))
		workers(ctx, pulumi.DependsOn([]pulumi.Resource{capacity}))
		application(ctx, capacity, tenant)
		ctx.Export("reservation", capacity.Name)
		ctx.Export("reservationID", capacity.ID())
		ctx.Export("password", config.RequireSecret(ctx, "password"))
		return nil
	})
}

// workers declares a component that holds an autoscaled instance group.
func workers(ctx *pulumi.Context, opts ...pulumi.ResourceOption) {
	var component struct{ pulumi.ResourceState }
	must(0, ctx.RegisterComponentResource("fleet:index:Workers", "workers", &component, opts...))
	var scale struct{ Min, Max int }
	config.RequireObject(ctx, "scale", &scale)
	scale.Max += config.RequireInt(ctx, "machines")

	template := must(compute.NewInstanceTemplate(ctx, "workers", &compute.InstanceTemplateArgs{
		Properties: &compute.InstancePropertiesArgs{
			MachineType: pulumi.String("n2-standard-4"),
			Disks: compute.AttachedDiskArray{compute.AttachedDiskArgs{
				Boot:             pulumi.Bool(true),
				InitializeParams: &compute.AttachedDiskInitializeParamsArgs{SourceImage: pulumi.String("projects/debian-cloud/global/images/family/debian-12")},
			}},
			NetworkInterfaces: compute.NetworkInterfaceArray{compute.NetworkInterfaceArgs{Network: pulumi.String("global/networks/default")}},
		},
	}, pulumi.Parent(&component)))
	group := must(compute.NewInstanceGroupManager(ctx, "workers", &compute.InstanceGroupManagerArgs{
		BaseInstanceName: pulumi.String("workers"), InstanceTemplate: template.SelfLink, TargetSize: pulumi.Int(0),
	}, pulumi.Parent(&component), pulumi.IgnoreChanges([]string{"targetSize"})))
	must(compute.NewAutoscaler(ctx, "workers", &compute.AutoscalerArgs{
		Target: group.SelfLink,
		AutoscalingPolicy: &compute.AutoscalingPolicyArgs{
			MinNumReplicas: pulumi.Int(scale.Min), MaxNumReplicas: pulumi.Int(scale.Max),
			CpuUtilization: &compute.AutoscalingPolicyCpuUtilizationArgs{UtilizationTarget: pulumi.Float64(0.7)},
		},
	}, pulumi.Parent(&component)))
	must(0, ctx.RegisterResourceOutputs(&component, pulumi.Map{"group": group.Name}))
}

// read is a second stack, which only looks at what the first has made.
func read(ctx *pulumi.Context, stack string) error {
	other := must(pulumi.NewStackReference(ctx, stack, nil))
	got := must(compute.GetReservation(ctx, "theirs", other.GetIDOutput(pulumi.String("reservationID")), nil))
	found := compute.LookupReservationOutput(ctx, compute.LookupReservationOutputArgs{
		Zone: pulumi.String("us-central1-a"), Reservation: other.GetStringOutput(pulumi.String("reservation")),
	})
	ctx.Export("got", got.SpecificReservation.Count())
	ctx.Export("found", found.SpecificReservation().Count())
	ctx.Export("password", other.GetOutput(pulumi.String("password")))
	return nil
}
