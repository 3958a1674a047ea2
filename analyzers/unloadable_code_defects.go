package analyzers

import (
	"fmt"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/model"
)

func wordUnloadable(d model.Defect) defectText {
	var name string
	if d.In != nil {
		name = d.In.Name
	} else {
		name = d.Sources[0].Name
	}
	text := func(subject, message, fix string) defectText { return defectText{subject, message, fix} }
	skipped := func(reason, fix string) defectText {
		return text("skipped archive", "the JVM skips "+name+" without a message, because "+reason, fix)
	}
	stray := func(reason, fix string) defectText {
		return text("not a library of the war", "the container does not load "+name+", because "+reason, fix)
	}
	automatic := func(reason, fix string) defectText {
		return text("automatic module", "the JVM does not start with "+name+" on the module path, because "+reason, fix+"put it on the class path")
	}
	const correctManifest, repack = "correct META-INF/MANIFEST.MF", "correct the step that repacks it, so that "
	switch d.Kind {
	case model.DexOnJVM:
		return text("dex", name+" is a dex file, which a JVM does not read", "use the jar that it was made from")
	case model.SkippedZip:
		return skipped(d.Found, "pack it again with the jar tool")
	case model.SkippedManifest:
		return skipped("its manifest cannot be parsed ("+d.Found+")", correctManifest)
	case model.SkippedClassPath:
		return skipped(fmt.Sprintf("its Class-Path names %q, a URL of an unknown scheme", d.Found), "name that jar by a relative path or a file: URL")
	case model.BrokenManifest:
		return text("manifest", "the JVM cannot load the classes of "+name+", because its manifest cannot be parsed ("+d.Found+")", correctManifest)
	case model.MisspelledEntries:
		return text("entry names", name+" has classes under names that the JVM never looks up, such as "+d.Found, "pack it again with relative names and forward slashes")
	case model.TrailingBytes:
		return text("trailing bytes", "java -jar calls "+name+" corrupt, because bytes follow the end of the zip", "build or download it again")
	case model.NoDirectoryEntry:
		return text("no directory entry", "Spring Boot does not load "+name+", because the zip has no entry for that directory", "pack it again with entries for directories")
	case model.CompressedNestedJar:
		message := "Spring Boot does not load " + name + ", because it is compressed"
		if d.Stops() {
			message = "Spring Boot does not start, because " + name + " is compressed"
		}
		return text("compressed nested jar", message, "store nested jars without compression, as with zip -n .jar or jar -0")
	case model.BrokenIndex:
		return text("class path index", fmt.Sprintf("Spring Boot does not start, because %s has the line %q", name, d.Found), `write each line as - "`+d.Expected+`name.jar"`)
	case model.LibraryMisnamed:
		return stray("its name does not end in .jar", "rename it")
	case model.LibraryInSubdirectory:
		return stray("it is in a subdirectory", "move it up into "+d.Expected)

	case model.InvalidModuleName:
		return automatic(fmt.Sprintf("%q is not a valid module name", d.Modules[0]), "give it a valid Automatic-Module-Name, or ")
	case model.ClassInNoPackage:
		return automatic("its class "+d.Found+" is in no package", "")
	case model.ForeignProvider:
		return automatic(d.Entries[0]+" names "+d.Found+", whose package it lacks", "correct that file, or ")
	case model.ModuleOfJDK:
		return text("module name", "the JVM ignores "+name+", because the JDK has a module named "+d.Modules[0], "remove "+name)
	case model.ModuleHidden:
		return text("module name", "the JVM ignores "+name+", because "+d.Sources[1].Name+" comes first and is also the module "+d.Modules[0], "remove one of them")

	case model.RepeatedEntry:
		return text("repeated entry", "Android cannot open "+name+", because it has two entries named "+d.Found, "pack it again with each name once")
	case model.DexGap:
		return text("multidex gap", "Android never loads "+dexFiles(d.Entries)+" of "+name+", because it stops at the missing "+d.Expected, repack+"the dex files are numbered without a gap")
	case model.DexMisnamed:
		return text("dex name", "Android never loads "+dexFiles(d.Entries)+" of "+name+", because it asks only for classes.dex, classes2.dex and so on", repack+"it uses the next free name, "+d.Expected)
	case model.RejectedDex:
		message := "Android rejects " + name + ", because " + d.Found
		if d.Count > 0 {
			message += ", and never loads the dex files after it"
		}
		return text("rejected dex", message, "build it again with D8 or R8")
	case model.DexInDirectory:
		return text("directory", "Android loads no code from the directory "+name+", although it holds "+dexFiles(d.Entries), "put the dex files themselves on the path")
	case model.ClassFilesOnART:
		return text("class files", name+" holds class files, which Android does not load", "convert it to dex with D8")
	case model.TooManyDexFiles:
		return text("dex count", fmt.Sprintf("Android 5 loads only the first %d of the %d dex files of %s", model.MostDexFiles, d.Count, name),
			fmt.Sprintf("merge the dex files, as a release build does, or raise minSdk to %d", d.Level))
	case model.DeclaresNoCode:
		return text("hasCode", "Android loads no code from "+name+`, because its manifest says android:hasCode="false"`, "remove that attribute from <application>")
	case model.CodeInAssets:
		return text("assets", name+" carries code that only a loader of its own can run, and that was not checked: "+prose.Some(d.Entries, 3),
			"check it in the loader that the app makes for it, as in --loader-context 'PCL["+d.Expected+"];PCL["+d.Found+"]'")
	case model.SplitCycle:
		return text("split cycle", "Android cannot install "+name+", because its <uses-split> entries form a cycle", "remove one of the dependencies between these feature modules")
	case model.MissingSplit:
		return text("missing split", "Android cannot install "+name+", because it uses the split "+d.Expected+", which is not among the inputs", "install and check it together with "+d.Expected)
	}
	return text("defect", "the runtime cannot load "+name, "build it again")
}

func dexFiles(names []string) string {
	if len(names) > 2 {
		return fmt.Sprintf("%s and %d more dex files", names[0], len(names)-1)
	}
	return strings.Join(names, " and ")
}
