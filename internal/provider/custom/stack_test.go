package custom_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/purlintest"
)

type actions = purlintest.Actions

func newStack(t *testing.T) *purlintest.Stack {
	resetService(t)
	harmless := []string{"go:test:Record", "go:test:Ticket", "go:test:Tagged", "go:test:Grant"}
	return purlintest.New(t, purlintest.Options{Harmless: harmless})
}

func declaring[T any](of *purlin.Type[T], args T, opts ...purlin.Option) func(*purlin.Context) error {
	return func(ctx *purlin.Context) error {
		_, err := of.New(ctx, "it", &args, opts...)
		return err
	}
}

// nothing declares no resource of ours. A program that declared none at all would be refused.
func nothing(ctx *purlin.Context) error {
	_, err := purlin.NewRandomID(ctx, "id", nil)
	return err
}

func www(text string) Record { return Record{Zone: "z", Name: "www", Value: text} }

func wantObjects(t *testing.T, count int) {
	t.Helper()
	if all := objects(); len(all) != count {
		t.Fatalf("the service has %v, want %d objects", all, count)
	}
}

func TestOutputsFlowBetweenResources(t *testing.T) {
	stack := newStack(t)
	title := "One"
	program := func(ctx *purlin.Context) error {
		asked := &Ticket{Title: title}
		ticket, _ := tickets.New(ctx, "ticket", asked)
		args := &Record{Zone: "z", Name: "www", Logins: []Login{{User: "ann"}}}
		record, err := records.New(ctx, "record", args,
			purlin.Set(&args.TTL, purlin.Field(ticket, &asked.Number)),
			purlin.Set(&args.Logins[0].User, ticket.ID),
			purlin.Set(&args.Value, purlin.Field(ticket, &asked.Title)))
		ctx.Export("all", purlin.Sprintf("%s %d %s %q", record.ID, purlin.Field(record, &args.Length),
			purlin.Field(record, &args.Logins[0].User), purlin.Field(record, &args.Kind)))
		return err
	}
	inputs := stack.Preview(program).Step("record").Inputs.String()
	if !strings.Contains(inputs, `"One"`) || !strings.Contains(inputs, "ttl") {
		t.Errorf("the preview's inputs are %s, want a known value and an unknown ttl", inputs)
	}
	stack.Up(program)
	if got := purlintest.Output[string](stack, "all"); got != `z/www 3 1 ""` {
		t.Errorf("the outputs are %s", got)
	}
	stack.Preview(program).Want(actions{})

	title = "Three"
	if stack.Preview(program).Step("ticket").DataLoss == "" {
		t.Error("a type that does not say otherwise holds no data")
	}
	stack.Up(program).Want(actions{"ticket": auto.Replace, "record": auto.Update})
	if got := objects()["z/www"]; got.value != "three" || got.ttl != 2 {
		t.Errorf("the record is %v", got)
	}
	stack.Up(nothing).Want(actions{"ticket": auto.Delete, "record": auto.Delete, "id": auto.Create})
	wantObjects(t, 0)
}

func TestDriftIsToldFromWhatTheServiceMakesOfAWrite(t *testing.T) {
	stack, program := newStack(t), declaring(records, www("Mixed"))
	stack.Up(program)
	stack.Preview(program).Want(actions{})
	tamper("z/www", func(o *object) { o.ttl = 5 })
	if changes := stack.Preview(program).Step("it").Changes; len(changes) != 1 {
		t.Errorf("the changes are %v, want the ttl", changes)
	}
	stack.Refresh().Want(actions{"it": auto.Update})
	stack.Up(program).Want(actions{"it": auto.Update})
	stack.Preview(program).Want(actions{})
	stack.Destroy()
	wantObjects(t, 0)
}

func TestAReplacementUnderTheSameNameKeepsTheNewObject(t *testing.T) {
	stack, args := newStack(t), www("a")
	stack.Up(declaring(records, args))
	args.Kind = "TXT"
	stack.Up(declaring(records, args)).Want(actions{"it": auto.Replace})
	wantObjects(t, 1)
}

func TestAnObjectThatExistsIsImportedAndNeverOverwritten(t *testing.T) {
	stack := newStack(t)
	tamper("z/www", func(o *object) { o.value = "theirs" })
	tamper("7", func(o *object) { o.value = "title" })
	_ = stack.UpFails(declaring(records, www("ours")), `purlin.Import("z/www")`)
	_ = stack.UpFails(declaring(records, www("theirs"), purlin.Import("www")), "ZONE/NAME")
	stack.Up(declaring(records, www("theirs"), purlin.Import("z/www")))
	_ = stack.Sibling("other").UpFails(declaring(tickets, Ticket{Title: "title"}, purlin.Import("seven")), "seven")
	stack.Sibling("other").Up(declaring(tickets, Ticket{Title: "title"}, purlin.Import("7")))
	if writes := append(tokensOf("Create"), tokensOf("Update")...); len(writes) > 0 {
		t.Errorf("there were %d writes", len(writes))
	}
}

func TestASandboxRunsNoHandlerUnlessTheTypeIsHarmless(t *testing.T) {
	resetService(t)
	stack := purlintest.New(t, purlintest.Options{Harmless: []string{"go:test:Ticket"}})
	_ = stack.UpFails(declaring(records, www("a")), "has not declared go:test:Record harmless")
	if len(service.calls) > 0 {
		t.Errorf("handlers ran: %v", service.calls)
	}
}

func lose(*purlin.Call) error { return fmt.Errorf("504: %w", purlin.ErrUnsure) }

func TestAnInterruptedCreateLeavesOneObject(t *testing.T) {
	for name, program := range map[string]func(*purlin.Context) error{
		"by name": declaring(records, www("a")), "by token": declaring(tagged, Tagged{Ticket{Title: "a"}}),
	} {
		for when, hook := range map[string]*func(string, *purlin.Call) error{"request": &service.before, "reply": &service.after} {
			t.Run(name+", lost "+when, func(t *testing.T) {
				stack := newStack(t)
				once(hook, "Create", lose)
				_ = stack.UpFails(program, "504")
				stack.Up(program)
				wantObjects(t, 1)
				tokens := tokensOf("Create")
				if want := map[string]int{"request": 2, "reply": 1}[when]; len(tokens) != want || tokens[0] != tokens[want-1] || tokens[0] == "" {
					t.Errorf("the tokens of the creates are %q, want %d that are the same", tokens, want)
				}
				stack.Preview(program).Want(actions{})
			})
		}
	}
}

func TestACreateThatNothingCanFindIsHeld(t *testing.T) {
	stack, program := newStack(t), declaring(tickets, Ticket{Title: "a"})
	once(&service.after, "Create", lose)
	_ = stack.UpFails(program, "504")
	_ = stack.UpFails(program, "purlin state resolve")
	wantObjects(t, 1)
}

func TestACreateThatFailsHalfWayLeavesNoOrphan(t *testing.T) {
	for repair, program := range map[auto.Action]func(*purlin.Context) error{
		auto.Update: declaring(records, www("a")), auto.Replace: declaring(tickets, Ticket{Title: "a"}),
	} {
		stack := newStack(t)
		refuse := func(*purlin.Call) error { return errors.New("403") }
		once(&service.before, "Create", refuse)
		_ = stack.UpFails(program, "403")
		once(&service.after, "Create", refuse)
		_ = stack.UpFails(program, "403")
		stack.Up(program).Want(actions{"it": repair})
		wantObjects(t, 1)
		stack.Preview(program).Want(actions{})
	}
}

func TestUpdatesAndDeletesAreRepeatedWithTheirToken(t *testing.T) {
	stack := newStack(t)
	stack.Up(declaring(records, www("a")))
	for _, step := range []struct {
		method  string
		program func(*purlin.Context) error
	}{{"Update", declaring(records, www("b"))}, {"Delete", nothing}} {
		once(&service.after, step.method, lose)
		_ = stack.UpFails(step.program, "504")
		stack.Up(step.program)
		if tokens := tokensOf(step.method); len(tokens) != 2 || tokens[0] != tokens[1] {
			t.Errorf("the tokens of %s are %q", step.method, tokens)
		}
	}
}

func TestAHandlerThatMisbehavesIsNamed(t *testing.T) {
	release := make(chan struct{})
	for want, fault := range map[string]func(*purlin.Call) error{
		"stack_test.go:":              func(*purlin.Call) error { panic("oops") },
		"ended its goroutine":         func(*purlin.Call) error { runtime.Goexit(); return nil },
		"did not end within 500ms":    func(call *purlin.Call) error { <-call.Done(); return call.Err() },
		"did not return when it was ": func(*purlin.Call) error { <-release; return errors.New("too late") },
	} {
		stack, program := newStack(t), declaring(records, www("a"), purlin.Timeout(500*time.Millisecond))
		once(&service.after, "Create", fault)
		err := stack.UpFails(program, want)
		if problems := auto.Errors(err); len(problems) != 1 || !strings.Contains(err.Error(), "service_test.go:") {
			t.Errorf("want one error with the handler's place, got %v", err)
		}
		if strings.HasPrefix(want, "did not return") {
			close(release)
		}
		stack.Up(declaring(records, www("a")))
		wantObjects(t, 1)
	}
}

func TestSettingsReachHandlersAndNotState(t *testing.T) {
	stack, args := newStack(t), www("a")
	args.Logins = []Login{{"ann", "hunter2-hunter2"}}
	stack.Secrets["apiToken"] = "canary-token"
	once(&service.before, "Create", func(*purlin.Call) error { return errors.New("canary-token hunter2-hunter2") })
	_ = stack.UpFails(declaring(records, args), "failed: [secret] [secret]")
	plan := stack.Up(declaring(records, args))
	if text := plan.String(); strings.Contains(text, "hunter2") || len(plan.Warnings) > 0 {
		t.Errorf("the plan is\n%s", text)
	}
	if got := objects()["z/www"].password; got != "canary-token" {
		t.Errorf("the handler got %q", got)
	}
	if stored := fmt.Sprintf("%+v", purlintest.Fields[map[string]any](stack, "it")); strings.Contains(stored, "canary") {
		t.Errorf("state has %s", stored)
	}
}

func TestAnIDThatRepeatsASecretIsSecret(t *testing.T) {
	stack := newStack(t)
	program := func(ctx *purlin.Context) error {
		grant, err := grants.New(ctx, "it", &Grant{Key: "hunter2"})
		ctx.Export("id", grant.ID)
		return err
	}
	stack.Up(program)
	if id := stack.Resource("it").ID; strings.Contains(id, "hunter2") {
		t.Errorf("state has the id %q", id)
	}
	if id := purlintest.Output[string](stack, "id"); id != "grants/hunter2" {
		t.Errorf("the program got the id %q", id)
	}
	stack.Preview(program).Want(actions{})
}

func TestNoSecretIsMadeThatCouldNotBeStored(t *testing.T) {
	keyless := newStack(t).Auto(declaring(grants, Grant{}))
	keyless.Project.Key = ""
	if _, err := keyless.Up(t.Context(), auto.Options{}); err == nil || len(tokensOf("Create")) > 0 {
		t.Errorf("got %v after the calls %v, want an error and no create", err, service.calls)
	}
}

func TestAReadThatHangsEndsThePlan(t *testing.T) {
	stack, program := newStack(t), declaring(grants, Grant{})
	stack.Up(program)
	once(&service.before, "Read", func(call *purlin.Call) error { <-call.Done(); return call.Err() })
	_ = stack.UpFails(program, "did not end within 200ms")
	stack.Preview(program).Want(actions{})
}

func TestAnUpdateThatFailsIsTriedAgain(t *testing.T) {
	stack, program := newStack(t), declaring(records, www("b"))
	stack.Up(declaring(records, www("a")))
	once(&service.after, "Update", func(*purlin.Call) error { return errors.New("half way") })
	_ = stack.UpFails(program, "half way")
	stack.Up(program).Want(actions{"it": auto.Update})
	stack.Preview(program).Want(actions{})
}
