// Affect finds the emotion and sentiment of Chinese and English text, and
// trains models that do.
//
//	affect train --data reviews.csv --out reviews.affect
//	affect predict --model reviews.affect "The room was tiny"
//	affect eval --model reviews.affect --data more-reviews.csv
//
// Results go to standard output, and progress and notices to standard error.
// The exit status is 1 for a failure and 2 for wrong usage.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	"github.com/affect/affect/checkpoint/hub"
)

// verbs lists the commands. Each has a method Run(context.Context, *console) error.
type verbs struct {
	Train      trainCmd      `cmd:"" help:"Train a model on labelled texts."`
	Predict    predictCmd    `cmd:"" help:"Find the emotion of texts."`
	Aspects    aspectsCmd    `cmd:"" help:"Find what texts say of price, service and the like."`
	Report     reportCmd     `cmd:"" help:"Sum up a file of texts as a page of findings."`
	Suspects   suspectsCmd   `cmd:"" help:"Find the labels that are most likely wrong."`
	Eval       evalCmd       `cmd:"" help:"Measure or compare models, or cross-validate presets."`
	Distill    distillCmd    `cmd:"" help:"Teach a small, fast network what a large model knows."`
	Models     modelsCmd     `cmd:"" help:"List presets, parts and ready models, or describe one."`
	Embed      embedCmd      `cmd:"" help:"Give texts vectors; train, query and convert word vectors."`
	Lexicon    lexiconCmd    `cmd:"" help:"Learn opinion words from texts, and score texts with them."`
	Topics     topicsCmd     `cmd:"" help:"Show, chart and apply the topics of a topic model."`
	Completion completionCmd `cmd:"" help:"Print the line that sets up completion in your shell."`

	Version kong.VersionFlag `help:"Print the version."`
}

const (
	exitFailure = 1
	exitUsage   = 2
)

// usageError is a mistake in the command line that its grammar cannot catch.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	os.Exit(run(interruptible(), os.Args[1:], newConsole(os.Stdin, os.Stdout, os.Stderr)))
}

// run carries out a command line and returns its exit status.
func run(ctx context.Context, args []string, c *console) int {
	err := dispatch(ctx, args, c)
	err = cmp.Or(c.out.err, err)
	if skipped := c.skipped.Load(); skipped > 0 {
		c.noticef("bad rows skipped: %d", skipped)
	}
	if err == nil || errors.Is(err, syscall.EPIPE) {
		c.endBar()
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	c.noticef("affect: %s", advise(err))
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
}

func dispatch(ctx context.Context, args []string, c *console) error {
	answered := false // by --help, --version or completion
	parser, err := kong.New(new(verbs),
		kong.Name("affect"),
		kong.Description("Finds the emotion and sentiment of Chinese and English text."),
		kong.Vars{"version": version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.ExplicitGroups(flagGroups),
		kong.KindMapper(reflect.String, kong.MapperFunc(exactString)),
		kong.Writers(c.out, c.log),
		kong.Exit(func(int) { answered = true }),
		kong.BindTo(hub.WithProgress(ctx, c.download), (*context.Context)(nil)),
	)
	if err != nil {
		return err
	}
	if kongplete.Complete(parser, kongplete.WithPredictors(predictors())); answered {
		return nil
	}
	command, err := parser.Parse(withHelp(parser.Model.Node, args))
	switch {
	case answered:
		return nil
	case err != nil:
		return usagef("%w (see --help)", err)
	}
	if err := cmp.Or(refuseRepeats(command), c.protectInputs(command)); err != nil {
		return err
	}
	return command.Run(c)
}

// withHelp asks for help where args start with "help", or stop at a choice of verbs.
func withHelp(root *kong.Node, args []string) []string {
	hasVerbs := func(verb *kong.Node) bool { return verb.Name == args[0] && len(verb.Children) > 0 }
	switch {
	case len(args) > 0 && args[0] == "help":
		return slices.Concat(args[1:], []string{"--help"})
	case len(args) == 0, len(args) == 1 && slices.ContainsFunc(root.Children, hasVerbs):
		return slices.Concat(args, []string{"--help"})
	}
	return args
}

// exactString keeps an argument's bytes, where kong would replace those that are not UTF-8.
func exactString(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(fmt.Sprint(token.Value))
	}
	return err
}

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		module = cmp.Or(info.Main.Version, module)
	}
	return fmt.Sprintf("affect %s %s %s/%s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
