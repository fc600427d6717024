package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// graph is a program of resources in layers, each of which uses some of the layer before.
type graph struct{ count, width, uses int }

func (g graph) used(i int) (used []int) {
	for k := 0; k < g.uses && i >= g.width; k++ {
		used = append(used, i-i%g.width-g.width+(i+k)%g.width)
	}
	return used
}

// Run registers each resource once those that it uses are answered, as the SDK does.
func (g graph) Run(_ context.Context, info goal.Info, monitor goal.Monitor) error {
	urns := make([]urn.URN, g.count)
	left := make([]int, g.count)
	users := make([][]int, g.count)
	for i := range urns {
		urns[i] = urn.New(info.Stack, info.Project, "", "null:things/v1:Thing", fmt.Sprintf("thing-%06d", i))
		for _, used := range g.used(i) {
			left[i]++
			users[used] = append(users[used], i)
		}
	}
	if err := monitor.Declare(urns); err != nil {
		return err
	}
	answered := make(chan int, g.count)
	register := func(i int) {
		next := goal.Goal{
			URN: urns[i], Kind: goal.Managed, Inputs: value.Object{"name": value.String(urns[i].Name()), "team": value.String("bench")},
		}
		for k, used := range g.used(i) {
			next.Inputs["after-"+strconv.Itoa(k)] = value.String(urns[used].Name())
			next.Dependencies = append(next.Dependencies, urns[used])
		}
		monitor.Register(next, func(goal.Result) { answered <- i }) // the engine reports failures itself
	}
	for i := range urns {
		if left[i] == 0 {
			register(i)
		}
	}
	for range urns {
		for _, user := range users[<-answered] {
			left[user]--
			if left[user] == 0 {
				register(user)
			}
		}
	}
	return nil
}
