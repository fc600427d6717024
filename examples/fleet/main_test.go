package main

import (
	"errors"
	"testing"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/purlintest"

	compute "fleet/gen/google/compute/alpha"
)

func TestFleet(t *testing.T) {
	stack := purlintest.New(t, purlintest.Options{Kubernetes: true})
	stack.Up(fleet).Want(purlintest.Actions{"*": auto.Create})
	stack.Preview(fleet).Want(nil)

	reservation := purlintest.Fields[compute.ReservationValue](stack, "compute/alpha:Reservation")
	if got := purlintest.Output[string](stack, "reservation"); got != reservation.Name || reservation.SpecificReservation.Count != 2 {
		t.Errorf("the output is %q, and the reservation %+v", got, reservation)
	}
	if got := stack.Resource("core/v1:ConfigMapPatch").Outputs.Get("data", "reserved").String(); got != "2 x n2-standard-4" {
		t.Errorf("the cluster is told of %q", got)
	}
	purlintest.Each(stack, "compute/alpha:InstanceTemplate", func(template compute.InstanceTemplateValue) error {
		for _, nic := range template.Properties.NetworkInterfaces {
			if len(nic.AccessConfigs) > 0 {
				return errors.New("its machines get a public address")
			}
		}
		return nil
	})

	// The group's size is the autoscaler's business.
	stack.EditInCloud("compute/alpha:InstanceGroupManager", "targetSize", 7)
	stack.Preview(fleet).Want(nil)

	// A reservation that someone has resized is put back, and never given up.
	stack.EditInCloud("compute/alpha:Reservation", "specificReservation.count", "5")
	plan := stack.Up(fleet)
	plan.Forbid(auto.Replace, auto.Delete)
	if step := plan.Step("compute/alpha:Reservation"); step.Action != auto.Update {
		t.Errorf("the reservation is not put back:\n%s", plan)
	}

	stack.Destroy().Want(purlintest.Actions{"*": auto.Delete})
}
