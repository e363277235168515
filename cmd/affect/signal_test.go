//go:build unix

package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/affect/affect/registry"
)

// The test binary is the command itself when started by [start].
func TestAsChildProcess(t *testing.T) {
	if os.Getenv("AFFECT_TEST_CHILD") == "" {
		t.Skip("runs only as a child process")
	}
	os.Args = append([]string{"affect"}, flag.Args()...)
	main()
}

type child struct {
	*exec.Cmd
	in  io.WriteCloser
	log *bufio.Scanner
}

func startTraining(t *testing.T, out, option string, flags ...string) child {
	t.Helper()
	return start(t, nil, append([]string{"train", "--model", "test-counts", "--data", englishSample, "--out", out, "--set", option}, flags...)...)
}

// start runs the command, through the program wrapper if there is one, with an input that stays open.
func start(t *testing.T, wrapper []string, args ...string) child {
	t.Helper()
	args = slices.Concat(wrapper, []string{os.Args[0], "-test.run=^TestAsChildProcess$", "--"}, args)
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	in, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Env = append(os.Environ(), "AFFECT_TEST_CHILD=1")
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return child{cmd, in, bufio.NewScanner(log)}
}

// await reads the log up to a line that has text in it.
func (c child) await(t *testing.T, text string) {
	t.Helper()
	for c.log.Scan() {
		if strings.Contains(c.log.Text(), text) {
			return
		}
	}
	t.Fatalf("the command ended without saying %q", text)
}

func TestInterruptKeepsTheBestModelAndOlderFiles(t *testing.T) {
	out := filepath.Join(t.TempDir(), "m.affect")
	for _, name := range []string{"m.affect", "m.interrupted-1.affect", "m.interrupted-2.affect"} {
		c := startTraining(t, out, "stall=true")
		c.await(t, "stalling")
		_ = c.Process.Signal(os.Interrupt)
		path := filepath.Join(filepath.Dir(out), name)
		c.await(t, "the best model so far is in "+path)
		if _ = c.Wait(); c.ProcessState.ExitCode() != exitFailure {
			t.Errorf("ended with %v", c.ProcessState)
		}
		affect(t, "", "predict", "--model", path, "lovely").expect(t, 0, "positive")
		if name != "m.affect" && contentOf(t, out) != "older" {
			t.Error("the older file changed")
		}
		if err := os.WriteFile(out, []byte("older"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSignalSentTwiceKeepsTheModel(t *testing.T) {
	out := filepath.Join(t.TempDir(), "m.affect")
	c := startTraining(t, out, "stall=true", "--set", "ballast=20000000")
	c.await(t, "stalling")
	_ = c.Process.Signal(syscall.SIGTERM)
	c.await(t, "stopping")
	_ = c.Process.Signal(syscall.SIGTERM)
	c.await(t, "the best model so far is in "+out)
	_ = c.Wait()
}

func TestHangUp(t *testing.T) {
	model := countsModel(t, englishSample)
	// A child would inherit an ignored signal, if the tests themselves run under nohup.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGHUP)
	defer signal.Stop(caught)
	for want, wrapper := range map[string][]string{"older": nil, "rude": {"nohup"}} {
		out := tempFile(t, "out.csv", "older")
		c := start(t, wrapper, "predict", "--model", model, "--output", out, "--skip-bad-rows")
		fmt.Fprint(c.in, "rude\npoison\n")
		c.await(t, "skipping")
		_ = c.Process.Signal(syscall.SIGHUP)
		if wrapper != nil {
			fmt.Fprintln(c.in, "poison")
			c.await(t, "skipping")
			c.in.Close()
		}
		_ = c.Wait()
		if files, _ := os.ReadDir(filepath.Dir(out)); len(files) != 1 || !strings.Contains(contentOf(t, out), want) {
			t.Errorf("under %v it left %v, and %q", wrapper, files, contentOf(t, out))
		}
	}
}

func TestSecondInterruptQuits(t *testing.T) {
	t.Setenv("AFFECT_TEST_DEAF", "1")
	out := tempFile(t, "m.affect", "older")
	c := startTraining(t, out, "stall=true")
	c.await(t, "stalling")
	_ = c.Process.Signal(os.Interrupt)
	c.await(t, "stopping")
	go func() {
		for c.Process.Signal(os.Interrupt) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	if _ = c.Wait(); c.ProcessState.Exited() || contentOf(t, out) != "older" {
		t.Errorf("ended with %v", c.ProcessState)
	}
}

func TestKillWhileSavingLeavesAWholeFile(t *testing.T) {
	out := tempFile(t, "m.affect", "older")
	c := startTraining(t, out, "ballast=50000000")
	c.await(t, "seed 0")
	writing := func() bool {
		files, _ := os.ReadDir(filepath.Dir(out))
		for _, file := range files {
			if info, err := file.Info(); err == nil && info.Size() > int64(len("older")) {
				return true
			}
		}
		return false
	}
	for deadline := time.Now().Add(time.Minute); !writing(); time.Sleep(100 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatal("nothing was written")
		}
	}
	_ = c.Process.Kill()
	_ = c.Wait()
	if _, err := registry.LoadFile(out); err != nil && contentOf(t, out) != "older" {
		t.Errorf("the file is neither the older one nor a whole model: %v", err)
	}
}
