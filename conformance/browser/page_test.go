package browser

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/purlin-iac/purlin/internal/ui/graph"
	"github.com/purlin-iac/purlin/internal/ui/graph/graphtest"
)

func pageOf(s graphtest.Stack) string {
	return graph.OfPlan("Plan for stack prod of shop", s.Plan, s.State).HTML()
}

func (t *tab) expect(selector string, want ...string) {
	t.Helper()
	if got := slices.Sorted(slices.Values(t.texts(selector))); !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", selector, got, want)
	}
}

// expectFit holds that no label leaves its card or runs into another.
func (t *tab) expectFit() {
	t.Helper()
	if over := ask[[]string](t, `[...document.querySelectorAll(".node, .group")].filter(n => {
		const end = e => e.getBBox().x + e.getBBox().width, verb = n.querySelector(".verb");
		return [...n.querySelectorAll("text")].some(text => end(text) > end(n.querySelector("rect"))) ||
			verb && end(n.querySelector(".name")) > verb.getBBox().x;
	}).map(n => n.textContent)`); len(over) > 0 {
		t.Errorf("these labels do not fit: %q", over)
	}
}

func TestPage(t *testing.T) {
	browser := launch(t)
	for name, test := range map[string]func(*testing.T, context.Context){
		"click": click, "search": search, "pan and zoom": panAndZoom, "hostile names": hostile, "500 resources": large, "policy": policy,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func click(t *testing.T, browser context.Context) {
	tab := open(t, browser, pageOf(graphtest.Shop()))
	tab.screenshot("plan")
	tab.expectFit()
	tab.expect("pre")
	tab.click("orders-db")
	tab.screenshot("plan-click")
	if diff := tab.texts("pre"); len(diff) != 1 || !strings.Contains(diff[0], `region: "us-east1" → "us-central1"`) {
		t.Errorf("the click shows %q", diff)
	}
	tab.expect(".node:not(.dim) .name", "main", "orders-db", "orders-user")
	tab.do(chromedp.Click(chromedp.CSS("nav:last-of-type button")))
	if diff := tab.texts("pre"); len(diff) != 1 || !strings.Contains(diff[0], "password: [secret] → [secret]") {
		t.Errorf("the link to the dependent shows %q", diff)
	}
	tab.do(chromedp.KeyEvent(kb.Escape))
	tab.expect("pre, .dim")
}

func search(t *testing.T, browser context.Context) {
	tab := open(t, browser, pageOf(graphtest.Shop()))
	for words, want := range map[string][]string{
		"BUCKET": {"logs", "uploads"}, "bucket web": {"uploads"}, "us-east1": {"orders-db"}, "nothing-has-this": nil, graphtest.Secret: nil,
	} {
		tab.do(chromedp.KeyEvent(kb.Escape), chromedp.SendKeys(chromedp.CSS("#search"), words))
		tab.expect(".node:not(.dim) .name", want...)
		tab.expect("summary b", want...)
	}
	tab.do(chromedp.KeyEvent(kb.Escape), chromedp.Click(chromedp.CSS("header .create")))
	tab.expect("summary b", "settings", "storefront")
	tab.expect("#found", "2 found")
}

func panAndZoom(t *testing.T, browser context.Context) {
	tab := open(t, browser, pageOf(graphtest.Shop()))
	start := tab.card("main")
	tab.do(chromedp.DragAndDropXY(start.X+9, start.Y+9, start.X+109, start.Y+59))
	if moved := tab.card("main"); math.Abs(moved.X-start.X-100) > 2 || math.Abs(moved.Y-start.Y-50) > 2 {
		t.Errorf("a drag by 100, 50 moved %v to %v", start, moved)
	}
	tab.expect(".chosen")
	tab.do(chromedp.Click(chromedp.CSS("#in")))
	if zoomed := tab.card("main"); zoomed.Width < 1.4*start.Width {
		t.Errorf("zooming in made %v into %v", start, zoomed)
	}
	tab.do(chromedp.Click(chromedp.CSS("#fit")))
	if fitted := tab.card("main"); fitted != start {
		t.Errorf("fitting gave %v, not %v", fitted, start)
	}
}

func hostile(t *testing.T, browser context.Context) {
	tab := open(t, browser, pageOf(graphtest.Hostile()))
	for _, name := range graphtest.HostileNames() {
		tab.click(name)
		if got := tab.texts("details[open] b"); !slices.Equal(got, []string{name}) || !strings.Contains(tab.texts("pre")[0], name) {
			t.Errorf("a click on %s shows %q", name, got)
		}
	}
	tab.screenshot("hostile")
	tab.expectFit()
	if n := ask[int](tab, `document.querySelectorAll("script, img, [onload], [onerror]").length`); n != 1 {
		t.Errorf("%d elements can run code; only the page's script should", n)
	}
}

func large(t *testing.T, browser context.Context) {
	tab := open(t, browser, pageOf(graphtest.Large()))
	tab.screenshot("large")
	tab.expectFit()
	if n, far := len(tab.texts(".node")), tab.card("rule-117"); n != 500 || far.Width < 30 {
		t.Errorf("there are %d cards, each %v when all are in view", n, far)
	}
	tab.do(chromedp.SendKeys(chromedp.CSS("#search"), "rule-117"+kb.Enter))
	tab.screenshot("large-found")
	if near := tab.card("rule-117"); near.Height < 40 || near.X < 0 || near.X > 1000 || near.Y < 0 || near.Y > 850 {
		t.Errorf("the resource that was found is at %v", near)
	}
	tab.expect("nav", "Depends onmain-000")
}

// policy shows that markup which did get in could do nothing, and that the other tests would hear of it.
func policy(t *testing.T, browser context.Context) {
	tab := open(t, browser,
		strings.Replace(pageOf(graphtest.Shop()), "<main>", `<main><script>document.title = "ran"</script><img src="/probe">`, 1))
	events := strings.Join(tab.takeEvents(), "\n")
	if ask[string](tab, "document.title") == "ran" || strings.Count(events, "Content Security Policy") != 2 {
		t.Errorf("the policy did not stop both:\n%s", events)
	}
}
