// A clang-tidy plugin that keeps the checks out of headers that are not to be linted in this unit. Without it, they
// spend most of their time on the standard library, Eigen and ATen, only to have their findings there dropped.

#include <vector>

#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>
#include <llvm/Support/Regex.h>

namespace {

using clang::ast_matchers::MatchFinder;

class own_code_only : public clang::tidy::ClangTidyCheck {
 public:
  own_code_only(llvm::StringRef name, clang::tidy::ClangTidyContext* context)
      : ClangTidyCheck(name, context), linted_headers_(*context->getOptions().HeaderFilterRegex) {}

  void registerMatchers(MatchFinder* finder) override {
    finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  // The unit is matched before anything in it is visited.
  void check(const MatchFinder::MatchResult& result) override {
    const clang::SourceManager& sources = *result.SourceManager;
    std::vector<clang::Decl*> scope;
    for (clang::Decl* declaration : result.Context->getTranslationUnitDecl()->decls()) {
      const clang::SourceLocation place = sources.getExpansionLoc(declaration->getLocation());
      if (place.isInvalid() || sources.isInSystemHeader(place)) continue;
      if (sources.isInMainFile(place) || linted_headers_.match(sources.getFilename(place))) {
        scope.push_back(declaration);
      }
    }
    result.Context->setTraversalScope(scope);
  }

 private:
  llvm::Regex linted_headers_;
};

class project_checks : public clang::tidy::ClangTidyModule {
 public:
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories& factories) override {
    factories.registerCheck<own_code_only>("foreshape-own-code-only");
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<project_checks> registration("foreshape", "Limits what is linted");

}  // namespace
