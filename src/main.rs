fn main() -> std::process::ExitCode {
    surefoot::internal::cli::main()
}
