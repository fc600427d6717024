package browser

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "write screenshots to this folder")

// launch starts a browser that reaches for nothing by itself.
func launch(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("%v\nnext: install Chromium, as with `apt-get install chromium`", err)
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun}
	for _, name := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(name, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// tab is one open page.
type tab struct {
	*testing.T
	ctx context.Context

	mu sync.Mutex
	// events are the console's entries, exceptions, dialogs, and requests but the page's own.
	events []string
}

// open shows a page, and fails the test if that has any event by the end.
func open(t *testing.T, browser context.Context, html string) *tab {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(html)) }))
	t.Cleanup(server.Close)
	tab := &tab{T: t}
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithListener(func(event any) { tab.note(server.URL+"/", event) }))
	tab.ctx = ctx
	t.Cleanup(func() {
		defer closeTab()
		if events := tab.takeEvents(); len(events) > 0 {
			t.Errorf("the page was not quiet: %q", events)
		}
	})
	tab.do(chromedp.EmulateViewport(1500, 900), chromedp.Navigate(server.URL+"/"))
	return tab
}

func (t *tab) note(own string, event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *log.EventEntryAdded:
		t.events = append(t.events, e.Entry.Text)
	case *runtime.EventExceptionThrown:
		t.events = append(t.events, e.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled, *page.EventJavascriptDialogOpening:
		t.events = append(t.events, fmt.Sprintf("%T", e))
	case *network.EventRequestWillBeSent:
		if e.Request.URL != own {
			t.events = append(t.events, "request for "+e.Request.URL)
		}
	}
}

func (t *tab) takeEvents() []string {
	ask[int](t, "0") // its answer comes after the events so far
	t.mu.Lock()
	defer t.mu.Unlock()
	events := t.events
	t.events = nil
	return events
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func ask[T any](t *tab, expression string) T {
	t.Helper()
	answer, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return answer
}

// texts returns the text of each visible element that a selector matches.
func (t *tab) texts(selector string) []string {
	t.Helper()
	return ask[[]string](t,
		fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)`, selector))
}

type box struct{ X, Y, Width, Height float64 }

// card returns where on the screen the resource of a name is.
func (t *tab) card(name string) box {
	t.Helper()
	return ask[box](t, fmt.Sprintf(`(({x, y, width, height}) => ({X: x, Y: y, Width: width, Height: height}))(
		[...document.querySelectorAll(".node")].find(n => n.querySelector("title").textContent.endsWith(" " + %q)).getBoundingClientRect())`,
		name))
}

func (t *tab) click(name string) {
	t.Helper()
	at := t.card(name)
	t.do(chromedp.MouseClickXY(at.X+at.Width/2, at.Y+at.Height/2))
}

func (t *tab) screenshot(name string) {
	t.Helper()
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
