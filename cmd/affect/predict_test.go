package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
)

func TestPredictWritesARowForEachRow(t *testing.T) {
	const rows = 3*batchRows + 7
	var input strings.Builder
	for i := range rows {
		fmt.Fprintf(&input, `{"id":%d,"text":%q}`+"\n", i, []string{"rude", "delicious", ""}[i%3])
	}
	r := affect(t, input.String(), "predict", "--model", countsModel(t, englishSample), "--format", "jsonl").expect(t, 0)
	lines := strings.Split(strings.TrimSuffix(r.out, "\n"), "\n")
	if len(lines) != rows {
		t.Fatalf("%d lines for %d rows", len(lines), rows)
	}
	for i, line := range lines {
		if want := fmt.Sprintf(`{"id":%d,"label":"%s`, i, []string{"negative", "positive", ""}[i%3]); !strings.HasPrefix(line, want) {
			t.Fatalf("line %d is %s", i, line)
		}
	}
}

func TestPredictBadRows(t *testing.T) {
	model := countsModel(t, englishSample)
	for _, bad := range []string{`{"text":"poison"}`, `{"text":`} {
		for _, explain := range []string{"--explain=false", "--explain"} {
			input := tempFile(t, "in.jsonl", `{"text":"rude"}`+"\n"+bad+"\n"+`{"text":"lovely"}`+"\n")
			args := []string{"predict", "--model", model, "--input", input, "--format", "jsonl", explain}
			stopped := affect(t, "", args...).expect(t, exitFailure, "in.jsonl:2")
			skipped := affect(t, "", append(args, "--skip-bad-rows")...).expect(t, 0, "in.jsonl:2", "bad rows skipped: 1")
			if strings.Count(stopped.out, "\n") != 1 || strings.Count(skipped.out, "\n") != 2 {
				t.Errorf("stopping wrote\n%sand skipping\n%s", stopped.out, skipped.out)
			}
		}
	}
	affect(t, "", "predict", "--model", model, "fine", "\xff").expect(t, exitFailure, "argument:2", "UTF-8")
	affect(t, "", "predict", "--model", model, "--input", "-", "text").expect(t, exitUsage)
	affect(t, "", "predict", "--model", "test-counts", "text").expect(t, exitUsage, "affect train")
}

func TestPredictToAFile(t *testing.T) {
	model, output := countsModel(t, englishSample), tempFile(t, "out.csv", "older")
	predict := func(input string, flags ...string) result {
		return affect(t, "", append([]string{"predict", "--model", model, "--input", input, "--output", output}, flags...)...)
	}
	predict(tempFile(t, "bad.txt", "rude\npoison\n")).expect(t, exitFailure)
	predict(output).expect(t, exitUsage, "would destroy")
	predict(englishSample, "--format", "xlsx").expect(t, exitUsage, "says csv")
	if files, _ := os.ReadDir(filepath.Dir(output)); contentOf(t, output) != "older" || len(files) != 1 {
		t.Errorf("failures left %v, and %q", files, contentOf(t, output))
	}
	predict(tempFile(t, "in.csv", "shop,text\nLeeds,rude\n"), "--carry").expect(t, 0)
	if got := contentOf(t, output); !strings.Contains(got, "\r\nLeeds,rude,negative,") {
		t.Errorf("wrote %q", got)
	}
}

func TestPredictToAWorkbook(t *testing.T) {
	output := filepath.Join(t.TempDir(), "out.xlsx")
	input := "id,text\n1234567890123456789,=rude\n2," + strings.Repeat("long ", 7000)
	args := []string{"predict", "--model", countsModel(t, englishSample), "--output", output}
	if affect(t, input, args...).expect(t, exitFailure, "stdin:3", "32767"); isFile(output) {
		t.Error("a failed run left its output")
	}
	affect(t, input, append(args, "--skip-bad-rows")...).expect(t, 0, "skipped: 1")
	affect(t, "", "predict", "--input", output, "--format", "csv").expect(t, 0, "1234567890123456789,'=rude,")
}

func TestPredictAnswersBeforeTheInputEnds(t *testing.T) {
	args := []string{"predict", "--model", countsModel(t, englishSample), "--format", "jsonl"}
	in, typing := io.Pipe()
	answers, out := io.Pipe()
	defer typing.Close()
	defer time.AfterFunc(time.Minute, func() { answers.Close() }).Stop()
	ctx, interrupt := context.WithCancel(t.Context())
	status := make(chan int)
	go func() { status <- run(ctx, args, newConsole(in, out, io.Discard)) }()
	lines := bufio.NewScanner(answers)
	for text, want := range map[string]string{"rude": "negative", "lovely": "positive"} {
		if fmt.Fprintln(typing, text); !lines.Scan() || !strings.Contains(lines.Text(), `"label":"`+want) {
			t.Errorf("%s was answered with %q", text, lines.Text())
		}
	}
	if interrupt(); <-status != exitFailure {
		t.Error("an interrupted run succeeded")
	}
}

func TestStreamReadsOnlyALittleAhead(t *testing.T) {
	for text, most := range map[string]int64{"short": 3 * batchRows, strings.Repeat("x", batchBytes/4): 3 * 4} {
		synctest.Test(t, func(t *testing.T) {
			var read atomic.Int64
			row := dataset.Row{
				Text: text}
			endless := func(yield func(dataset.Row, error) bool) {
				for read.Add(1); yield(row, nil); read.Add(1) {
					continue
				}
			}
			err := stream(t.Context(), endless, func(_ context.Context, b batch) batch { return b }, func([]export.Result) error {
				synctest.Wait()
				if read.Load() != most {
					t.Errorf("%d rows were read while the output was stuck, want %d", read.Load(), most)
				}
				return io.ErrShortWrite
			})
			if err == nil {
				t.Error("the output's error was lost")
			}
		})
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestClosedPipeIsQuietAndFullDiskIsNot(t *testing.T) {
	model := countsModel(t, englishSample)
	for _, args := range [][]string{{"predict", "--model", model, "--input", englishSample}, {"eval", "--model", model, "--data", englishSample}, {"models"}, {"--help"}} {
		for fault, want := range map[error]int{syscall.EPIPE: 0, syscall.ENOSPC: exitFailure} {
			var log strings.Builder
			if status := run(t.Context(), args, newConsole(nil, failingWriter{fault}, &log)); status != want || (log.Len() == 0) != (want == 0) {
				t.Errorf("%s on %v: status %d, %q", args[0], fault, status, log.String())
			}
		}
	}
}

func TestExplain(t *testing.T) {
	model := countsModel(t, englishSample)
	r := affect(t, "", "predict", "--model", model, "--explain", "Rude staff. Dirty room.").expect(t, 0, "Rude +", "  Dirty room.\n")
	if strings.Contains(r.out, "\x1b") {
		t.Errorf("colour outside a terminal: %q", r.out)
	}
	affect(t, "", "predict", "--model", model, "--explain", "--format", "jsonl", "so rude").expect(t, 0, `{"text":"rude","start":3,"end":7,"weight":`)
}

func TestDrawnEvidence(t *testing.T) {
	evidence := &emotion.Evidence{
		Tokens:    []emotion.Span{{Start: 0, End: 3, Weight: 2}, {Start: 4, End: 8, Weight: -1}},
		Sentences: []emotion.Span{{Start: 0, End: 8, Weight: 1}},
		Trees: []*emotion.Tree{{
			End: 8, Polarity: -0.5, Left: &emotion.Tree{End: 3}, Right: &emotion.Tree{Start: 4, End: 8, Polarity: 0.5},
		}},
	}
	for s, want := range map[screen]string{
		{}:             "    -0.50 not good\n    ├ +0.00 not\n    └ +0.50 good\n",
		{colour: true}: "    +1.00  \x1b[38;5;16;48;5;75mnot\x1b[0m \x1b[38;5;16;48;5;223mgood\x1b[0m\n",
	} {
		var out strings.Builder
		if err := s.explain(&out, "not good", evidence); err != nil || !strings.HasPrefix(out.String(), want) {
			t.Errorf("%v: drew %q", err, out.String())
		}
	}
}

func TestProgress(t *testing.T) {
	for live, want := range map[bool]string{false: "epoch 1: 15%, about 1m25s left\n", true: "50%"} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			c := newConsole(nil, io.Discard, &log)
			c.meter.live = live
			for done := range 100 {
				c.progress(emotion.Progress{Stage: "epoch 1", Done: done, Total: 100})
				time.Sleep(time.Second)
			}
			c.progress(emotion.Progress{Stage: "epoch 1", Result: "loss 0.5"})
			got := log.String()
			if !strings.Contains(got, want) || !strings.HasSuffix(got, "epoch 1: loss 0.5\n") || strings.Count(got, "\n") > 7 || strings.Contains(got, "\r") != live {
				t.Errorf("showed %q", got)
			}
		})
	}
}

func TestProgressIsLoggedThroughShortStages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		c := newConsole(nil, io.Discard, &log)
		for second := range 40 {
			c.progress(emotion.Progress{Stage: strings.Repeat("fold ", 1+second/5), Done: second % 5, Total: 5})
			time.Sleep(time.Second)
		}
		if strings.Count(log.String(), "\n") != 2 {
			t.Errorf("showed %q", log.String())
		}
	})
}
