package reach

import (
	"sync"
	"time"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/memory"
	"auditor/audit/internal/usage"
)

// Options are the settings that bear on what is alive.
type Options struct {
	// LockStaleAfter and StatusStaleAfter are how long a lock and a status may go unwritten before the writer counts as gone.
	LockStaleAfter, StatusStaleAfter time.Duration
	// Operated is what earlier runs saw of the custom kinds' controllers.
	Operated map[string]memory.Operated
	Removed  Removed
	// Log is nil unless an audit log was read, in this run or an earlier one.
	Log *usage.Log
	// Allowed reports whether a user has said that the object is wanted, although it is unused.
	Allowed func(*graph.Object) bool
}

// Survey indexes one round's snapshot: who uses what, what stands behind each Service, and who operates each kind.
// Each index is built on first use, so a check that needs no [Result] does not pay for one.
type Survey struct {
	seen      *graph.Snapshot
	ask       *graph.Asker
	facts     *facts.Facts
	deployers *deployer.Judge
	options   Options

	names                  func() *nameIndex
	access                 func() *access
	operators              func() *operators
	strongUsers, restUsers func() *userIndex
	// definitions holds the CRDs of each API group.
	definitions func() map[string][]*graph.Object
	// servers holds the objects that exist for each object's sake, such as a Service's Ingress.
	servers      func() *userIndex
	manualSlices func() map[*graph.Object][]*graph.Object
	claimsOf     func() map[*graph.Object][]*graph.Object
	// matching and selected give one slice for equal questions, so that its address identifies it.
	matching   func(graph.Use) []*graph.Object
	selected   map[selectionKey][]*graph.Object
	labelIndex func(scope) *graph.LabelIndex
	readersIn  func(namespace string) []Reader

	inference

	running                map[string]*graph.LabelIndex
	controllers            map[controllerKey]Controller
	candidates             map[candidateKey]map[string][]candidate
	customByNamespace      func() map[string][]*graph.Object
	customIn               func(namespace string) *customResources
	confirmCustomResources func(namespace string) bool
}

// NewSurvey begins the indexes of one round of questions.
func NewSurvey(ask *graph.Asker, known *facts.Facts, deployers *deployer.Judge, options Options) *Survey {
	s := &Survey{
		seen: ask.Seen, ask: ask, facts: known, deployers: deployers, options: options,
		selected: map[selectionKey][]*graph.Object{}, running: map[string]*graph.LabelIndex{}, controllers: map[controllerKey]Controller{},
		candidates: map[candidateKey]map[string][]candidate{},
	}
	s.names, s.access, s.operators = sync.OnceValue(s.indexNames), sync.OnceValue(s.indexAccess), sync.OnceValue(s.suspectOperators)
	s.strongUsers = sync.OnceValue(s.indexStrongUsers)
	s.restUsers = sync.OnceValue(func() *userIndex { return s.indexUsers(s.servingEdges, s.weakEdges) })
	s.definitions, s.servers = sync.OnceValue(s.indexDefinitions), sync.OnceValue(s.indexServers)
	s.manualSlices, s.claimsOf = sync.OnceValue(s.indexManualSlices), sync.OnceValue(s.indexClaims)
	s.matching, s.labelIndex = memo(s.seen.Targets), memo(s.indexLabels)
	s.customIn, s.confirmCustomResources = memo(s.indexCustom), memo(s.readCustomResources)
	s.customByNamespace, s.readersIn = sync.OnceValue(s.fileCustom), memo(s.indexReaders)
	s.prepareInference()
	return s
}

// memo makes a function work out each answer once.
func memo[K comparable, V any](compute func(K) V) func(K) V {
	answers := map[K]V{}
	return func(key K) V {
		answer, known := answers[key]
		if !known {
			answer = compute(key)
			answers[key] = answer
		}
		return answer
	}
}
