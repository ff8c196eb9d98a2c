from perflab.cli.main import main

main()
