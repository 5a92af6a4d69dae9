package storekey_test

import (
	"testing"
	"time"

	"auditor/internal/storekey"
)

const runID = "20270104T030000Z-k3v9qd"

var started = time.Date(2027, 1, 4, 4, 0, 0, 0, time.FixedZone("CET", 3600))

// A key that changes orphans what users have stored under it.
func TestKeysAreAsReleased(t *testing.T) {
	cluster := storekey.Cluster("prod")
	history := cluster.History()
	narrowed := cluster.NarrowedHistory([]string{"shop", "billing", "shop"}, nil)
	restored := storekey.ObjectionID("Job.batch", "shop", "migrate")
	for _, c := range [][2]string{
		{storekey.RunID(started, "k3v9qd"), runID},
		{storekey.RunName(started, runID), runID},
		{storekey.RunName(started, "k3v9qd"), runID},
		{cluster.Address("https://127.0.0.1:6443"), "prod/address-6c5003f4dd169196"},
		{cluster.Backups(""), "prod/backups/"},
		{cluster.Backup(runID, "uid-1"), "prod/backups/" + runID + "/4a49acf8a6bd727728495d1e541a8408.json"},
		{cluster.Objection(restored), "prod/objections/82451c2444fdee2c82987465470c356a.json"},
		{storekey.ObjectionIDOf(cluster.Objection(restored)), restored},
		{narrowed.Head(), "prod/scopes/868869e95ef73de3/head.json"},
		{history.LatestReport(), "prod/latest.json"},
		{history.LatestPage(), "prod/latest.html"},
		{history.Failure(), "prod/failure.json"},
		{history.Report(runID), "prod/runs/" + runID + ".json"},
		{history.Page(runID), "prod/runs/" + runID + ".html"},
		{history.Summary(runID), "prod/summaries/" + runID + ".json"},
		{history.Memory(storekey.MemoryFile(7, runID)), "prod/memory/7-" + runID + ".json.gz"},
		{history.ToldMain(), "prod/told/main.json.gz"},
		{history.ToldRoute("#shop"), "prod/told/route-7bae28d9c579ccb4.json.gz"},
		{history.ToldLock(), "prod/told/lock.json"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

// What cannot be dated is never expired.
func TestOnlyOurOwnFilesAreDated(t *testing.T) {
	for file, want := range map[string]bool{
		runID + ".json": true, runID + ".html": true, runID + ".txt": false, runID + "/a.json": false, "notes.json": false,
	} {
		if name, at, ok := storekey.RunOf(file); ok != want || ok && (name != runID || !at.Equal(started)) {
			t.Errorf("%s: got %q, %v, %v", file, name, at, ok)
		}
	}
	for folder, want := range map[string]bool{runID: true, "keep-these": false, "20270104T030000Z.old": false} {
		if at, ok := storekey.BackupTime(storekey.Cluster("prod").Backup(folder, "uid")); ok != want || ok && !at.Equal(started) {
			t.Errorf("%s: got %v, %v", folder, at, ok)
		}
	}
}
