from reviewsite.cli import main

main()
