alter table people add column given text, add column family text;
update people set given = split_part(name, ' ', 1), family = substring(name from ' (.*)');
