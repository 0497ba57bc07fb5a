from coi_site.cli import main

main()
