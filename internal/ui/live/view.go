// Package live keeps a picture of a run's running and waiting steps at the foot of a
// terminal, under the lines that the text display writes. It changes none of the
// terminal's modes, so a run that is killed leaves nothing to reset. The work for a
// frame depends on the window's size, not the stack's. It decides nothing.
package live

import (
	"io"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/ui/display"
)

const framePause = 100 * time.Millisecond

// View is the display for a terminal. Make one with Start.
type View struct {
	text *display.Text
	size func() Size
	stop <-chan struct{}

	mu     sync.Mutex
	screen screen
	scene  scene
	next   *time.Timer // nil once the view has ended
}

// Size is a window's, in cells.
type Size struct{ Width, Height int }

// Start takes over text, whose Out is the terminal, until End. Stop is closed when the
// run is interrupted.
func Start(text *display.Text, size func() Size, stop <-chan struct{}) *View {
	v := &View{text: text, size: size, stop: stop, screen: screen{out: text.Out}}
	text.Out = v.Above(text.Out)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.scene = scene{phase: opening, since: time.Now()}
	v.next = time.AfterFunc(framePause, v.tick)
	return v
}

func (v *View) tick() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.next != nil {
		v.screen.draw(v.frame())
		v.next.Reset(framePause)
	}
}

func (v *View) frame() []string {
	if v.next == nil {
		return nil
	}
	select {
	case <-v.stop:
		v.scene.stopping = true
	default:
	}
	return paint(v.scene.frame(time.Now(), v.size()), v.text.Color)
}

// change alters what the next frame shows.
func (v *View) change(alter func(*scene)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	alter(&v.scene)
}

// Above returns a writer of whole lines to w, which may lead to the same terminal.
func (v *View) Above(w io.Writer) io.Writer { return above{v, w} }

type above struct {
	view *View
	out  io.Writer
}

func (a above) Write(lines []byte) (int, error) {
	v := a.view
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.screen.shown) == 0 {
		return a.out.Write(lines)
	}
	frame := v.frame()
	v.screen.draw(nil)
	defer v.screen.draw(frame)
	return a.out.Write(lines)
}

// Plan implements display.Display. Nothing is drawn from then until Apply, which leaves
// the terminal free for a question.
func (v *View) Plan(p *plan.Plan) {
	v.change(func(s *scene) { s.enter(resting) })
	v.text.Plan(p)
}

// Apply says that p was approved, and is being carried out.
func (v *View) Apply(p *plan.Plan) {
	if !p.HasChanges() || p.Mode == plan.Refresh {
		return
	}
	work := newBoard(p)
	v.change(func(s *scene) {
		s.enter(applying)
		s.board = work
	})
}

// Event implements display.Display.
func (v *View) Event(e engine.Event) {
	passing := false
	v.change(func(s *scene) {
		passing = s.board != nil && s.board.update(e, time.Now())
	})
	if !passing {
		v.text.Event(e)
	}
}

// End implements display.Display.
func (v *View) End(e display.Ending) {
	v.Close()
	v.text.End(e)
}

// Close takes the picture off the terminal for good.
func (v *View) Close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.next != nil {
		v.next.Stop()
		v.next = nil
	}
	v.screen.draw(nil)
}
