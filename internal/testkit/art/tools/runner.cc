// Runs classes on libart, in a runtime that is created and never started: it loads, verifies and
// interprets, and has almost no native methods.
//
//   runner CORE_DEX TARGET_SDK < jobs
//
// A job is a line "CONTEXT CLASS...". For each class, it prints a line with the dex file that
// defines it and what its static method run()V throws, each "-" if there is none.
#include <jni.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

// Debian ships no headers for libart.
namespace art {
class DexFile;
enum class InstructionSet { kX86_64 = 5 };
struct Runtime {
  static bool Create(const std::vector<std::pair<std::string, const void*>>& options, bool lenient);
};
struct WellKnownClasses {
  // The JDK's jni.h names the type of JNIEnv differently from Android's.
  static void Init(JNIEnv*) asm("_ZN3art16WellKnownClasses4InitEP7_JNIEnv");
};
struct ClassLoaderContext {
  static std::unique_ptr<ClassLoaderContext> Create(const std::string& notation);
  bool OpenDexFiles(InstructionSet, const std::string& directory, const std::vector<int>& descriptors);
  jobject CreateClassLoader(const std::vector<const DexFile*>& more) const;
};
namespace interpreter {
struct UnstartedRuntime {
  static void Initialize();
};
}  // namespace interpreter
}  // namespace art

namespace {

JNIEnv* env;

JNIEnv* CreateRuntime(const std::string& core, const std::string& target) {
  std::vector<std::pair<std::string, const void*>> options = {
      {"-Xbootclasspath:" + core, nullptr},
      {"-Xtarget-sdk-version:" + target, nullptr},
  };
  for (const char* flag : {"-Ximage:/none/boot.art", "-Xnoimage-dex2oat", "-Xno-sig-chain", "-Xint", "-Xusejit:false", "-Xverify:all", "-Xmx256m"}) {
    options.emplace_back(flag, nullptr);
  }
  JavaVM* vm = nullptr;
  JNIEnv* created = nullptr;
  jsize count = 0;
  if (!art::Runtime::Create(options, false) || JNI_GetCreatedJavaVMs(&vm, 1, &count) != JNI_OK ||
      vm->GetEnv(reinterpret_cast<void**>(&created), JNI_VERSION_1_6) != JNI_OK) {
    return nullptr;
  }
  art::interpreter::UnstartedRuntime::Initialize();
  art::WellKnownClasses::Init(created);
  return created;
}

std::string Text(jobject string) { return env->GetStringUTFChars(static_cast<jstring>(string), nullptr); }

jobject Field(jobject of, const char* name, const char* type) {
  return env->GetObjectField(of, env->GetFieldID(env->GetObjectClass(of), name, type));
}

std::string Run(jclass subject) {
  jmethodID run = env->GetStaticMethodID(subject, "run", "()V");
  if (run != nullptr) {
    env->CallStaticVoidMethod(subject, run);
  }
  jthrowable thrown = env->ExceptionOccurred();
  if (thrown == nullptr) {
    return "-";
  }
  env->ExceptionClear();
  jclass type = env->GetObjectClass(thrown);
  return Text(env->CallObjectMethod(type, env->GetMethodID(env->GetObjectClass(type), "getName", "()Ljava/lang/String;")));
}

bool Answer(const std::string& job) {
  std::istringstream words(job);
  std::string notation, name;
  words >> notation;
  art::ClassLoaderContext* context = art::ClassLoaderContext::Create(notation).release();
  if (context == nullptr || !context->OpenDexFiles(art::InstructionSet::kX86_64, "", {})) {
    return false;
  }
  jobject loader = context->CreateClassLoader({});
  // Before the start, this method asks the class linker, and so loads.
  jmethodID load = env->GetMethodID(env->FindClass("java/lang/ClassLoader"), "findLoadedClass", "(Ljava/lang/String;)Ljava/lang/Class;");
  while (words >> name) {
    jobject subject = env->CallObjectMethod(loader, load, env->NewStringUTF(name.c_str()));
    if (subject == nullptr) {
      env->ExceptionClear();
      std::cout << "- -\n";
      continue;
    }
    std::string location = Text(Field(Field(subject, "dexCache", "Ljava/lang/Object;"), "location", "Ljava/lang/String;"));
    std::cout << location.substr(location.rfind('/') + 1) << ' ' << Run(static_cast<jclass>(subject)) << '\n';
  }
  return std::cout.flush().good();
}

}  // namespace

int main(int count, char** args) {
  if (count != 3 || (env = CreateRuntime(args[1], args[2])) == nullptr) {
    std::cerr << "the runtime cannot be created\n";
    _exit(2);
  }
  // Each job has a process of its own, so that none sees the classes of another.
  for (std::string job; std::getline(std::cin, job);) {
    int status = 0;
    if (fork() == 0) {
      _exit(Answer(job) ? 0 : 1);
    }
    if (wait(&status) < 0 || status != 0) {
      std::cerr << "no answer to " << job << '\n';
      _exit(1);
    }
  }
  _exit(0);
}
